"""The server: a web page, a JSON API and LanguageTool's API."""

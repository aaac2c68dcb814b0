"""From edits to figures."""

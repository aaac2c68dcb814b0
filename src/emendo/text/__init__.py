"""Edits, words, and the spans of a text that must be left alone."""

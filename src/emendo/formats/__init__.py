"""Readers and writers of document and corpus formats."""

"""Rebuild C4_200M from its published edits and a copy of C4."""

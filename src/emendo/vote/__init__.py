"""From many systems' edits to one set."""

"""From clean text to training pairs."""

"""From a pair of texts to the edits between them."""

"""The formats of the public Chinese corpora."""

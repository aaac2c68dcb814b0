"""Run an encoder-decoder, and read what it writes as changes to the sentence."""

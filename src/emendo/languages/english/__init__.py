"""English: sentences, words, the lexicon, error types and messages."""

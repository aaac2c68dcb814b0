"""Model folders, the cache, the runtime, and running the tagger."""

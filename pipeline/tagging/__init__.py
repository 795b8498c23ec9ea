"""Parts of speech and entities, on a segmenter's words."""

"""Trains the taggers of parts of speech and of entities."""

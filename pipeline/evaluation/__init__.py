"""Scores and their significance. Nothing here trains."""

"""Segmented text, and the readers of users' corpora and word lists."""

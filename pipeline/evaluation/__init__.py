"""Scores, significance, baselines and reports."""

"""From a model and text to words."""

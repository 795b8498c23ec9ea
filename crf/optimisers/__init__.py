"""Ways to fit weights to a dataset, behind one interface."""

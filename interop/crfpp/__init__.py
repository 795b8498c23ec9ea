"""CRF++: its model files, its column files and its two commands."""

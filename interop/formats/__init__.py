"""One module per model file format. All read into and write from the one Model."""

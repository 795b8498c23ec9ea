"""From a corpus to a segmentation model."""

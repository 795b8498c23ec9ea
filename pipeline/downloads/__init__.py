"""The data stage: named corpora and HanLP's reference models."""

"""A linear-chain CRF on NumPy arrays. It knows no file format and no Chinese."""

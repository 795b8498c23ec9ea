"""What every layer builds on: compiling, SIMD rows, hash tables, strings, threads and errors."""

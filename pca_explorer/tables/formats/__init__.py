"""Each kind of file, from its bytes to a Grid."""

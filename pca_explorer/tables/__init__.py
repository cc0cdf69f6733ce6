"""Bytes in, typed table out; also the examples and generators."""

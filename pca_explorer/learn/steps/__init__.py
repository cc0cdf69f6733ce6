"""The method step by step, on any data."""

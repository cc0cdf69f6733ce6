"""The figures that only the Learn pages have."""

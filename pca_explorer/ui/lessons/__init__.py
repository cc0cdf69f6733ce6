"""The controls and state of the Learn pages."""

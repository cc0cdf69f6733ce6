"""Columns to files, in which text is never a formula."""

"""PCA Explorer: see and understand the principal components of a table."""

__version__ = "0.1.0"

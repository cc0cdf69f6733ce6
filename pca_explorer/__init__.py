"""PCA Explorer: see and understand the principal components of a table."""

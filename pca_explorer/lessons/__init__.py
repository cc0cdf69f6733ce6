"""The computations behind the Learn pages. Every PCA in them is fitted by pca_core."""

"""What PCA is good for."""

"""The routes of the fit, blocks and threads. Nothing outside pca_core imports this."""

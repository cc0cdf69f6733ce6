"""`python -m pca_explorer` is `pca-explorer`."""

from pca_explorer.cli import main

raise SystemExit(main())

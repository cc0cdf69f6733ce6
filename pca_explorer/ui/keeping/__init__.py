"""Work outlives its connection: the visitor's own browser keeps a copy, and hands it back."""

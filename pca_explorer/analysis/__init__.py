"""A table and settings in, labelled results out: the one place where labels meet numbers."""

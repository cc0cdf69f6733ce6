"""A PCA worked by the student, with each step checked."""

"""A whole Land as one file."""

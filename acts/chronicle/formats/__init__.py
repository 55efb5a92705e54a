"""Each format writes an Edition to a binary file, a batch at a time."""

"""A Land's Characters and NPCs as a table, and Skills as pasted text."""

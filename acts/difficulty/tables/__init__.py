"""Reads a list out of a table as a rulebook or a game master keeps it. No database is used."""

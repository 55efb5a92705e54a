"""What the tables of a Land file are made of. It stands below the games, which add their own."""

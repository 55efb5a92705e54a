"""Fights in Kingdoms and Honor, where one button rolls a whole round."""

"""The one rule of Kingdoms and Honor that both a species' odds and an Act's bands need."""

#: The lowest total that is a success.
FIRST_SUCCESS = 12

"""Web push, and what lets a phone install the site."""

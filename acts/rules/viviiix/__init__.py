"""VI·VIII·X: Players toss the die themselves, yet never know enough to work out the outcome."""

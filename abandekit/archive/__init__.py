"""Working with a collection of games: searching, cleaning, merging and counting, and reviewing one player's games."""

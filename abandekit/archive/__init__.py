"""Working with a collection of games: searching it, counting its results, and reviewing one player's games."""

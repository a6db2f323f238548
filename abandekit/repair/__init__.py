"""Finding the slip in a scoresheet."""

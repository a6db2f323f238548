"""Who stands better, what was the best move, and whether that is proven."""

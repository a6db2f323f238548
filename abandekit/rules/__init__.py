"""Boards and games: immutable positions, legal moves and scores."""

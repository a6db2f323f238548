"""The record of a game: its tags, where it was read, its problems, and when two records are one game."""

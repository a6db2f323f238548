"""Searching archives of games."""

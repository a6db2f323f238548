"""Moves, and the Lark grammar that is the only parser of their text."""

"""Replaying records, and saying what is wrong with them."""

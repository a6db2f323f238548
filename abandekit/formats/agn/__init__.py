"""AGN and the rulebooks' tables."""

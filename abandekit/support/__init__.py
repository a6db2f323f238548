"""General helpers that know nothing about Abande: errors, notes, limits, safe file writing, names and translation."""

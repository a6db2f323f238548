"""Many games together: standings, the published site, and search."""

"""HTML pages: the viewer of a game, and the site of an event."""

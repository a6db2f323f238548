"""All that `render` and `publish` write: the viewer of a game, articles, and the site of an event."""

"""Makes the documents that people read: the viewer of a game, articles, and an event's web site and printouts.

The documents are made from the Jinja and Typst templates in templates/. The styles and scripts are in static/.
"""

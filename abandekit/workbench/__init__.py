"""The workbench: a web page on which games are entered and corrected, and on which an event is run.

The page (static/) sends requests to the service (service.py), which calls the library on one folder of games.
`abandekit serve` runs the service in a local web server. The package `hosting` runs it inside the browser.
"""

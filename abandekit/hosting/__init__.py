"""The workbench for a static web host.

A bundle is a folder of static files that contains the workbench's page, abandekit itself, and Pyodide, which is
Python for browsers. bundle.py writes a bundle. in_browser.py and the scripts in static/ run in the visitor's browser.
"""

"""Draws boards and games as SVG, PNG, PDF, GIF and text for a terminal.

A diagram is made in three steps. scene.py describes what one diagram shows, diagram.py draws that scene as SVG,
and export.py converts the SVG to the other formats. The function `render`, which chooses among the kinds of
output, is in pages/rendering.py.
"""

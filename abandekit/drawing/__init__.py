"""Positions and games as SVG, HTML, PNG, PDF and terminal text."""

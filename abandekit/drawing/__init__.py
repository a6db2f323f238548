"""Pictures: SVG, PNG, PDF, and boards for the terminal."""

"""Text and files to records and back. No format judges legality."""

"""What every layer uses: wording, errors, limits, files, people's names, and text for a terminal."""

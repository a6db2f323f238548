"""Reads handwritten games from photos of our scoresheets. It needs the packages of the extra `scan`.

A recogniser reads handwritten moves poorly. But only a few moves are legal in each position, and both players write the
game down. So the recogniser says only how well each move fits each box, and a search finds the legal game that fits
best. Whatever remains uncertain becomes a *doubt*, which is a question for a person.

The modules, in reading order:

- Finding the boxes: `photos` opens the files, `locating` finds the sheet in a photo, and `boxes` cuts out the writing.
- Scoring the moves in each box: `recogniser` compares writing with texts, and `sheets` does so for a whole photo.
- Searching for the likeliest game: `alignment` lines up a sheet's boxes with a game's plies, `search` finds the games,
  `questions` finds the doubts, and `games` makes the record. `answers` is what a person has confirmed.
- Events: `pairings` finds a sheet's pairing, and `filing` saves the photos and the record in the event's folder.
- `scan` is the public function, and `findings` has its results. These two and `answers` can be imported without the extra.
"""

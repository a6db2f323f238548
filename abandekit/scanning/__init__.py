"""Reads handwritten games from photos of our scoresheets. It needs the packages of the extra `scan`.

A recogniser reads handwritten moves poorly. But only a few moves are legal in each position, and both players write the
game down. So the recogniser says only how well each move fits each box, and a search finds the legal game that fits
best. Whatever remains uncertain becomes a *doubt*, which is a question for a person.

The modules, in reading order:

- Finding the boxes: `photos` opens the files, `locating` finds the sheet in a photo, and `boxes` cuts out the writing.
- Reading the boxes: `recogniser` says how well writing fits a text. `reading` does that for a whole photo, and its
  result is a `Sheet` from `sheets`. `loading` and `cache` keep the result, so that each photo is read only once.
- Searching for the likeliest game: `alignment` lines up a sheet's boxes with a game's plies, `search` finds the games,
  `questions` finds the doubts, and `games` makes the record. `answers` is what a person has confirmed.
- Events: `pairings` finds a sheet's pairing, `filing` saves the photos and the record, and `revising` reads a saved game
  again. `pictures` cuts out a doubt's boxes for the workbench.
- `scan` is the public function, and `findings` has its results. These two and `answers` can be imported without the extra.
"""

"""Computer analysis of games and positions: who is ahead, which move is best, and which moves were mistakes.

These terms are used throughout the package:

- A *ply* is one turn of one player.
- The *lead* in a position is one side's final score less the other side's, if both sides play perfectly from there.
- A lead is *proven* (`exact` in the code) if the search reached the end of the game in every line that matters.
  Any other lead is an *estimate*.
- The *budget* limits an analysis, either in seconds or in *nodes*, which are the positions that the search visits.

`engine` runs single searches in the kernel. `values`, `mistakes` and `puzzles` divide the budget among such searches.
`analyse` calls these three modules, and returns the classes of `findings`. `annotation` writes the results into the
game's record. `batch` analyses many games, as the command `abandekit analyse` does.
"""

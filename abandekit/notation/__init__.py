"""The smallest parts of AGN, the Abande Game Notation: tokens, moves, results, comments and dates.

AGN is a text format modelled on chess's PGN. A game looks like this:

    [White "Club B"]
    [Black "Club A"]

    d4 1. d5 e4 2. c3 {solid} b2!? 3. d5-d4 0-1

The grammars in `grammar/` define the format, and this package reads and writes single pieces of it. Whole
games are read by `abandekit.formats.agn`. Nothing here knows whether a move is legal. Start with `moves.py`.
"""

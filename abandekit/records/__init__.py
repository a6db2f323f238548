"""The record of a game, which every reader produces and every other layer works on.

A record is a game as it was written down, whether or not it is legal. It consists of tags, such as
`[White "Club A"]`, and plies, each of which is one player's move with its annotations.

Read `record.py` first. `problem.py` describes an error in a record, and `origin.py` says where a record was
read from. `tags.py` and `rounds.py` interpret tags, and `identity.py` recognises two records of the same
game. `tree.py` and `excerpts.py` find and edit moves inside variations, and `computed.py` recognises what
`analyse` wrote into a record.
"""

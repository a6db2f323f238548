"""Finds the slips in a scoresheet. A slip is a mistake in writing the game down, such as a wrong cell or a missing move.

A slip often comes several moves before the first illegal move. So repair looks for reconstructions of the game: lists
of legal moves that the scoresheet could stand for, if its writer made a few slips. The likeliest reconstructions are
offered to the user as candidates.

The modules, in reading order:

- `slips`: the kinds of slip, how unlikely each kind is, and how a slip is corrected in a record.
- `expectation`: what a scoresheet claims about the end of its game, which is the main check of a reconstruction.
- `search`: the search for the reconstructions of one scoresheet.
- `weighing`: the probability of each reconstruction.
- `explanations` and `findings`: the sentences and the objects that the user gets.
- `candidates`: all of these steps for one scoresheet.
- `suggestions`: the public functions, and the comparison of both players' scoresheets.
- `diagnosis`: examining all the games of an input, and applying and saving a candidate.
"""

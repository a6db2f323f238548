"""The smallest parts of a record, as the grammar spells them: tokens, words, moves and results."""

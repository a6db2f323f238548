"""Checks records: whether every move is legal, and whether the result and the score agree with the moves.

`report.py` contains `validate`. `claims.py` interprets the tags that say how a game ended.
"""

"""The rules of the games: boards, immutable positions, legal moves and scores.

>>> import abandekit
>>> position = abandekit.start().play("d4").play("d5")
>>> position.turn, position.stacks, str(position.score)
('black', {'d4': 'B', 'd5': 'W'}, '1:1')

Read `position.py` first, for the interface that all games share, and then `abande.py`, for the rules
themselves. `variants.py` lists the games with their boards. The other layers play whole lines of moves
through `replay.py`.
"""

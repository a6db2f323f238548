"""Computer-played games, for tests, benchmarks and the example records."""

import random

import abandekit

VARIANTS = [("Abande", "hex"), ("Abande", "square"), ("Abande", "snub"), ("Abande", "libre"), ("Abeo", "hex")]


def play_game(rng, game="Abande", board="hex", greed=0.5):
    """Play a whole game, and return its moves and its final position.

    On each turn, with probability `greed`, the player samples up to eight moves and takes the one with the
    best immediate score. Otherwise the player takes a random move.
    """
    position, moves = abandekit.start(board, game), []
    while not position.over:
        legal = position.legal_moves()
        if not legal:
            # In Libre, the first three pieces can form a single stack. No move is legal then, so start again.
            return play_game(rng, game, board, greed)
        if rng.random() < greed:
            sign = 1 if position.turn == "white" else -1
            scores = {move: position.play(move).score for move in rng.sample(legal, min(8, len(legal)))}
            move = max(scores, key=lambda move: sign * (scores[move].white - scores[move].black))
        else:
            move = rng.choice(legal)
        moves.append(move)
        position = position.play(move)
    return moves, position


def played_record(seed, game="Abande", board="hex", greed=0.5, **tags):
    """Return the record of a computer-played game, with its Result and Score. The same seed gives the same game."""
    moves, end = play_game(random.Random(seed), game, board, greed)
    named = {"Game": game} if game != "Abande" else {"Board": board} if board != "hex" else {}
    claims = {"Result": end.result, "Score": str(end.score)}
    return abandekit.Record(tags | named | claims, tuple(map(abandekit.Ply, moves)))

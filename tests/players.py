"""Computer-played games, for tests, benchmarks and the example records."""

import random

import abandekit

VARIANTS = [("Abande", "hex"), ("Abande", "square"), ("Abande", "snub"), ("Abande", "libre"), ("Abeo", "hex")]


def play_game(rng, game="Abande", board="hex", greed=0.5):
    """The moves and last position of a whole game.

    With chance `greed` a player takes the best of a few moves by the score just after it, else any move.
    """
    position, moves = abandekit.start(board, game), []
    while not position.over:
        legal = position.legal_moves()
        if not legal:
            # Libre's first three pieces have made one stack, beside which nothing can be placed.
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
    moves, end = play_game(random.Random(seed), game, board, greed)
    named = {"Game": game} if game != "Abande" else {"Board": board} if board != "hex" else {}
    claims = {"Result": end.result, "Score": str(end.score)}
    return abandekit.Record(tags | named | claims, tuple(map(abandekit.Ply, moves)))

"""Simulated slips. Each takes the moves as text, and returns a changed copy."""

import abandekit


def _captures(moves):
    return [index for index, move in enumerate(moves) if "-" in move]


def _with(moves, index, removed, *added):
    return [*moves[:index], *added, *moves[index + removed :]]


def wrong_character(rng, moves):
    """A letter or digit becomes its neighbour in half the cases, and any other of the board's in the rest."""
    index = rng.choice([index for index, move in enumerate(moves) if move != "pass"])
    move = moves[index]
    at = rng.choice([at for at, char in enumerate(move) if char.isalnum()])
    others = [char for char in ("1234567" if move[at].isdigit() else "abcdefg") if char != move[at]]
    if rng.random() < 0.5:
        others = [char for char in others if abs(ord(char) - ord(move[at])) == 1]
    return _with(moves, index, 1, move[:at] + rng.choice(others) + move[at + 1 :])


def reversed_capture(rng, moves):
    index = rng.choice(_captures(moves))
    return _with(moves, index, 1, "-".join(moves[index].split("-")[::-1]))


def target_alone(rng, moves):
    index = rng.choice(_captures(moves))
    return _with(moves, index, 1, moves[index].split("-")[1])


def swapped_columns(rng, moves):
    index = rng.randrange(1, len(moves) - 1, 2)
    return _with(moves, index, 2, moves[index + 1], moves[index])


def left_out(rng, moves):
    return _with(moves, rng.randrange(len(moves)), 1)


def doubled(rng, moves):
    index = rng.randrange(len(moves))
    return _with(moves, index, 0, moves[index])


def unreadable(rng, moves):
    return _with(moves, rng.randrange(len(moves)), 1, "?")


KINDS = [wrong_character, reversed_capture, target_alone, swapped_columns, left_out, doubled, unreadable]


def sheet(moves, tags):
    """The record as typed without move numbers, which would give away where a move is missing."""
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return abandekit.parse(head + " ".join(moves))[0]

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


def another_cell(rng, moves):
    """A piece is written on a cell that has nothing in common with the true cell."""
    index = rng.choice([index for index, move in enumerate(moves) if len(move) == 2])
    letter, digit = moves[index]
    return _with(
        moves, index, 1, rng.choice("abcdefg".replace(letter, "")) + rng.choice("12345".replace(digit, ""))
    )


def _row(rng, moves, rows=1):
    """The index of White's move in a row that has at least `rows` whole rows from there on."""
    return rng.randrange(1, len(moves) - 2 * rows, 2)


def row_left_out(rng, moves):
    return _with(moves, _row(rng, moves), 2)


def two_rows_left_out(rng, moves):
    return _with(moves, _row(rng, moves, 2), 4)


def rows_exchanged(rng, moves):
    index = _row(rng, moves, 2)
    return _with(moves, index, 4, *moves[index + 2 : index + 4], *moves[index : index + 2])


def own_moves_exchanged(rng, moves):
    """Two moves that follow each other in one player's column."""
    index = rng.randrange(len(moves) - 2)
    return _with(moves, index, 3, *moves[index : index + 3][::-1])


def numbered_row_skipped(rng, moves):
    """The moves with their printed numbers, and without one row."""
    numbered = [f"{index // 2 + 1}. {move}" if index % 2 else move for index, move in enumerate(moves)]
    return row_left_out(rng, numbered)


def mistyped_score(rng, tags):
    """The tags with one side's points off by one or two."""
    points = [int(text) for text in tags["Score"].split(":")]
    side = rng.randrange(2)
    points[side] += rng.choice([change for change in (-2, -1, -1, 1, 1, 2) if points[side] + change >= 0])
    return tags | {"Score": f"{points[0]}:{points[1]}"}


def sheet(moves, tags):
    """The record as typed. It has move numbers only if `moves` do, as numbers give away where a move is missing."""
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return abandekit.parse(head + " ".join(moves))[0]

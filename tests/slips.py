"""Simulates slips on a scoresheet. A slip's function takes a random generator and move texts, and returns new texts."""

import abandekit


def _captures(moves):
    return [index for index, move in enumerate(moves) if "-" in move]


def _replaced(moves, index, removed, *added):
    return [*moves[:index], *added, *moves[index + removed :]]


def wrong_character(rng, moves):
    """Change one letter or digit: half the time to a neighbouring one, and otherwise to any other on the board."""
    index = rng.choice([index for index, move in enumerate(moves) if move != "pass"])
    move = moves[index]
    at = rng.choice([at for at, char in enumerate(move) if char.isalnum()])
    others = [char for char in ("1234567" if move[at].isdigit() else "abcdefg") if char != move[at]]
    if rng.random() < 0.5:
        others = [char for char in others if abs(ord(char) - ord(move[at])) == 1]
    return _replaced(moves, index, 1, move[:at] + rng.choice(others) + move[at + 1 :])


def reversed_capture(rng, moves):
    index = rng.choice(_captures(moves))
    return _replaced(moves, index, 1, "-".join(moves[index].split("-")[::-1]))


def target_alone(rng, moves):
    index = rng.choice(_captures(moves))
    return _replaced(moves, index, 1, moves[index].split("-")[1])


def swapped_columns(rng, moves):
    index = rng.randrange(1, len(moves) - 1, 2)
    return _replaced(moves, index, 2, moves[index + 1], moves[index])


def left_out(rng, moves):
    return _replaced(moves, rng.randrange(len(moves)), 1)


def doubled(rng, moves):
    index = rng.randrange(len(moves))
    return _replaced(moves, index, 0, moves[index])


def unreadable(rng, moves):
    return _replaced(moves, rng.randrange(len(moves)), 1, "?")


KINDS = [wrong_character, reversed_capture, target_alone, swapped_columns, left_out, doubled, unreadable]


def another_cell(rng, moves):
    """Replace the cell of an entered piece by a cell with a different letter and a different digit."""
    index = rng.choice([index for index, move in enumerate(moves) if len(move) == 2])
    letter, digit = moves[index]
    return _replaced(
        moves, index, 1, rng.choice("abcdefg".replace(letter, "")) + rng.choice("12345".replace(digit, ""))
    )


def _row(rng, moves, rows=1):
    """Return the index of White's move in a random row, with at least `rows` complete rows from that row on."""
    return rng.randrange(1, len(moves) - 2 * rows, 2)


def row_left_out(rng, moves):
    return _replaced(moves, _row(rng, moves), 2)


def row_doubled(rng, moves):
    index = _row(rng, moves)
    return _replaced(moves, index, 0, *moves[index : index + 2])


def row_left_empty(rng, moves):
    """Skip a row of the form, and go on in the next row. Only a photo shows this slip, and the next two."""
    return _replaced(moves, _row(rng, moves), 0, "", "")


def crossed_out(rng, moves):
    """Write a wrong cell, cross it out, and write the move beside it."""
    index = rng.randrange(len(moves))
    return _replaced(moves, index, 1, f"~{rng.choice('bcdef')}{rng.choice('2345')} {moves[index]}")


def row_crossed_out(rng, moves):
    """Write a row with the columns swapped, cross it out, and write it again in the next row."""
    index = _row(rng, moves)
    return _replaced(moves, index, 0, f"~{moves[index + 1]}", f"~{moves[index]}")


def two_rows_left_out(rng, moves):
    return _replaced(moves, _row(rng, moves, 2), 4)


def rows_exchanged(rng, moves):
    index = _row(rng, moves, 2)
    return _replaced(moves, index, 4, *moves[index + 2 : index + 4], *moves[index : index + 2])


def one_players_moves_exchanged(rng, moves):
    """Exchange two consecutive moves of one player."""
    index = rng.randrange(len(moves) - 2)
    return _replaced(moves, index, 3, *moves[index : index + 3][::-1])


def numbered_row_skipped(rng, moves):
    """Add move numbers and then leave out one row, so that the numbers show the gap."""
    numbered = [f"{index // 2 + 1}. {move}" if index % 2 else move for index, move in enumerate(moves)]
    return row_left_out(rng, numbered)


def mistyped_score(rng, tags):
    """Return the tags with one player's points in the Score wrong by one or two."""
    points = [int(text) for text in tags["Score"].split(":")]
    side = rng.randrange(2)
    points[side] += rng.choice([change for change in (-2, -1, -1, 1, 1, 2) if points[side] + change >= 0])
    return tags | {"Score": f"{points[0]}:{points[1]}"}


def sheet(moves, tags):
    """Return the record of a scoresheet. No move numbers are added, because they would show where a move is missing."""
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return abandekit.parse(head + " ".join(moves))[0]

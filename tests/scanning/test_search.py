"""The search and the doubts, on sheets whose boxes are read without a photo. Every box is legible."""

import random

import pytest

import abandekit
from tests import slips
from tests.players import played_record
from tests.support import RULEBOOK, needs_scan, texts

pytestmark = [needs_scan, pytest.mark.slow]


def read(*sheets, board="hex", answers="", score=None, **fields):
    """Read sheets that are given as lists of texts. A text fits worse for each character that differs."""
    import numpy as np
    from rapidfuzz.distance import Levenshtein

    from abandekit.scanning.answers import Answers, variant_to_scan
    from abandekit.scanning.games import read_game
    from abandekit.scanning.photos import Photo
    from abandekit.scanning.sheets import SCORES, WRITTEN_MOVES, Sheet

    def fits(text, options):
        return np.array(
            [-0.1 - 8 * Levenshtein.distance(text, str(option)) if text else 0 for option in options]
        )

    def sheet(number, boxes):
        moves = np.array([fits(box.replace("~", "##"), WRITTEN_MOVES) for box in boxes])
        return Sheet(
            Photo(f"{number}.jpg", bytes(number)), board, fields, [], moves, fits(score, SCORES), np.eye(3)
        )

    known = Answers().adding(answers.split())
    return read_game([sheet(*numbered) for numbered in enumerate(sheets, 1)], variant_to_scan(board), known)


def answered(true, *sheets, **options):
    """Answer each first doubt with the true move. Return the last reading, and the plies that were asked about."""
    asked = []
    while (
        game := read(
            *sheets, answers=" ".join(f"{ply}={[*true, 'end'][ply - 1]}" for ply in asked), **options
        )
    ).doubts:
        asked.append(min(game.doubts[0].ply, len(true) + 1))
    return game, asked


@pytest.mark.parametrize("board", ["hex", "square", "snub"])
def test_a_clean_sheet_has_no_doubts(board):
    record = played_record(1, board=board)
    game = read(texts(record.moves), board=board)
    assert (game.record.moves, game.record.tags, game.doubts, game.notes) == (
        record.moves,
        record.tags,
        [],
        [],
    )


@pytest.mark.parametrize("slip", [*slips.KINDS, slips.row_left_out, slips.row_doubled, slips.row_crossed_out])
def test_a_slip_on_one_of_two_sheets_is_corrected_and_shown(slip):
    game = read(RULEBOOK, slip(random.Random(3), RULEBOOK))
    assert texts(game.record.moves) == RULEBOOK
    # An illegible box shows no other move, so the other sheet simply decides.
    assert len(game.doubts) in ([0] if slip is slips.unreadable else [1, 2])


@pytest.mark.parametrize(
    "slip", [slips.row_left_out, slips.row_doubled, slips.row_crossed_out, slips.left_out]
)
def test_a_single_sheet_with_a_slip_is_right_after_a_few_answers(slip):
    game, asked = answered(RULEBOOK, slip(random.Random(3), RULEBOOK), score="14:13")
    assert texts(game.record.moves) == RULEBOOK and 1 <= len(asked) <= 6


def test_an_empty_row_and_unwritten_last_passes_raise_no_doubt():
    game = read(slips.row_left_empty(random.Random(3), RULEBOOK), RULEBOOK[:-2])
    assert (texts(game.record.moves), game.doubts) == (RULEBOOK, [])
    game = read(RULEBOOK[:-2], score="14:13")
    assert (texts(game.record.moves), game.doubts) == (RULEBOOK[:-2], [])
    assert abandekit.validate(game.record).finished


@pytest.mark.parametrize("illegal", ["d4", "g1", "a7", "h3", "b2-f4"])
@pytest.mark.parametrize("sheets", [1, 2])
def test_an_illegal_move_is_a_doubt_and_can_be_confirmed(illegal, sheets):
    written = [*RULEBOOK[:7], illegal, *RULEBOOK[8:]]
    assert any(doubt.ply == 8 and illegal in doubt.moves for doubt in read(*[written] * sheets).doubts)
    game, _ = answered(written, *[written] * sheets)
    assert texts(game.record.moves) == written and abandekit.validate(game.record).problems[0].ply == 8


def test_a_resigned_game_takes_its_result_from_the_sheet():
    game = read(RULEBOOK[:21], Result="0-1", Termination="resignation")
    assert (texts(game.record.moves), game.record.tags) == (
        RULEBOOK[:21],
        {"Result": "0-1", "Termination": "resignation"},
    )
    game = read(RULEBOOK[:21])
    assert game.record.tags == {"Result": "*"} and "no result could be read" in game.notes[0]


def test_a_score_that_contradicts_the_moves_is_a_doubt():
    (doubt,) = read(RULEBOOK, RULEBOOK, score="13:14").doubts
    assert doubt.ply == 52 and "13:14 seems to be written, but the moves end 14:13" in doubt.why
    game = read(RULEBOOK, RULEBOOK, answers="52=pass score=13:14")
    assert not game.doubts and not abandekit.validate(game.record).valid and "14:13" in game.notes[0]


def test_the_score_is_evidence_for_a_move_that_is_not_written():
    written = [*RULEBOOK[:49], "", *RULEBOOK[50:]]
    without, with_score = (read(written, score=score).doubts[0] for score in (None, "14:13"))
    before, after = (
        dict(zip(doubt.moves, doubt.weights, strict=True)).get(RULEBOOK[49], 0)
        for doubt in (without, with_score)
    )
    assert after > before


def test_what_is_not_one_game_is_refused():
    with pytest.raises(abandekit.ReadError, match=r"1\.jpg and 2\.jpg do not show the same game"):
        read(RULEBOOK, texts(played_record(1).moves))
    with pytest.raises(abandekit.ReadError, match="cannot be read as a game"):
        read(random.Random(1).sample(RULEBOOK, 52))
    with pytest.raises(abandekit.AbandekitError, match="no legal game fits the answers 70=d4"):
        read(RULEBOOK, answers="70=d4")

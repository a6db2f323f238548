"""The effect of each action on a game that is being edited, tested without a browser or a server."""

import random

import pytest

import abandekit
from abandekit.formats.documents.mapping import game_value
from abandekit.workbench.entry import EditorState, act
from abandekit.workbench.messages import Action, GamePayload, record_of
from abandekit.workbench.unsaved_lines import as_saved
from abandekit.workbench.view import view_of
from tests.support import RECORDS, RULEBOOK, one, texts

FOUR = "d4 d5 e4 c3"


def done(start, *actions):
    """Return the state after actions such as `go back` and `play d4`. A game given as text opens at its end."""
    editor = (
        start
        if isinstance(start, EditorState)
        else act(EditorState(one(start) if start else abandekit.Record()), Action(do="open"))
    )
    for action in actions:
        do, _, value = action.partition(" ")
        name, _, rest = value.partition(" ")
        fields = {"name": name, "value": rest} if do in ("draw", "tag") else {"value": value}
        editor = act(editor, Action(do=do, **fields))
        view_of(editor)
    return editor


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (["go back", "finish c4"], "d4 d5 e4 c3 ({[%not saved]} c4)"),
        (["go back", "finish c4", "keep change"], "d4 d5 e4 c4"),
        (["go ply-1", "finish c4 e3!", "keep change"], "d4 c4 e3! c3"),
        (["go ply-3", "finish c4 e3", "keep change"], "d4 d5 e4 c4 e3"),
        (["go ply-1", "finish c4 e3", "keep insert"], "d4 c4 e3 d5 e4 c3"),
        (["go ply-1", "play c4", "keep variation", "keep variation"], "d4 d5 (c4) e4 c3"),
        (["go ply-1", "play c4", "promote"], "d4 c4 (d5 e4 c3)"),
        (["go ply-1", "play c4", "go first", "play c4", "discard"], "d4 d5 ({[%not saved]} c4) e4 c3"),
        (["go ply-1", "play c4", "go first", "play c4", "go first", "discard"], FOUR),
        (["go ply-1", "finish c4 b3 b2", "go ply-2-v1-2", "play e4", "keep change"], "d4 c4 e4 c3"),
        (["way explore", "play c4", "way draw", "draw G d4->d5", "way next", "play e3", "discard"], FOUR),
        (["go ply-1", "finish d5 e4 c3 b2"], "d4 d5 e4 c3 b2"),
        (["go ply-2", "way change", "way change", "play c4"], "d4 c4 e4 c3"),
        (["go ply-2", "way change", "go ply-2", "play c4"], "d4 c4 e4 c3"),
        (["go ply-2", "way change", "go last", "play c4"], "d4 d5 e4 c3 c4"),
        (["go ply-3", "way insert", "finish c4 e3"], "d4 d5 c4 e3 e4 c3"),
        (["go ply-3", "way variation", "finish c4 -- b3"], "d4 d5 e4 (c4 -- b3) c3"),
        (["go ply-3", "way variation", "finish c4 b3", "promote"], "d4 d5 c4 (e4 c3) b3"),
        (["way variation", "play c4", "delete"], FOUR),
        (["go ply-2", "delete"], "d4 e4 c3"),
        (["play g1", "play d4->e4", "play pass"], FOUR),
        (["play g1", "confirm"], "d4 d5 e4 c3 g1"),
        (["play g1", "go back", "confirm"], FOUR),
        (["play d4->e4", "confirm"], "d4 d5 e4 c3 d4-e4"),
        (["finish g1", "play b2", "play b3"], "d4 d5 e4 c3 g1"),
        (["finish g1 b2", "go back", "way change", "play c4"], "d4 d5 e4 c3 c4 b2"),
        (["finish White resigns Black resigns"], "d4 d5 e4 c3 Black resigns"),
        (["finish Black resigns White resigns Black resigns"], "d4 d5 e4 c3 Black resigns"),
        (["finish White resigns", "finish Black resigns"], "d4 d5 e4 c3 Black resigns"),
        (["finish White resigns 1-0"], "d4 d5 e4 c3 1-0"),
        (["play ?"], "d4 d5 e4 c3 ?"),
        (["finish d5 x d4"], "d4 d5 e4 c3 d5-d4"),
        (["finish Black resigns"], "d4 d5 e4 c3 Black resigns"),
        (["finish White wins 14:13."], '[Score "14:13"] d4 d5 e4 c3 1-0'),
        (["finish 0.5-0.5"], "d4 d5 e4 c3 1/2-1/2"),
        (["finish b2 3 e3"], "d4 d5 e4 c3 b2 e3"),
        (["finish {a b} (c4 b3) b2"], "d4 d5 e4 c3 {a b} (c4 b3) b2"),
        (["finish +- b2 !? e3"], "d4 d5 e4 c3 +- b2!? e3"),
        (["draw R d4->e4", "draw G c3->c3"], "d4 d5 e4 c3 {[%csl Gc3] [%cal Rd4e4]}"),
        (["comment Look", "draw G d4->e4", "draw G d4->e4"], "d4 d5 e4 c3 {Look}"),
    ],
)
def test_actions_change_only_what_was_meant(actions, expected):
    assert done(FOUR, *actions).record == one(expected)


@pytest.mark.parametrize(
    ("text", "moves", "rest"),
    [
        ("b2 hello e3", ["b2"], "hello e3"),
        ("b2 {open e3", ["b2"], "{open e3"),
        ("b2 (c4 e3", ["b2"], "(c4 e3"),
        ("b2 d5-d", ["b2"], "d5-d"),
        ("b2 d44 e3", ["b2", "d44", "e3"], ""),
        ("(1... c4)", [], "(1... c4)"),
        ('[White "A"] d4', [], '[White "A"] d4'),
    ],
)
def test_what_cannot_be_read_stays_in_the_box(text, moves, rest):
    editor = done(FOUR, f"finish {text}")
    assert (texts(editor.record.moves)[4:], editor.rest, editor.record.tags) == (moves, rest, {})


def test_the_moves_before_an_unclosed_bracket_in_a_variation_are_entered():
    assert done(FOUR, "way variation", "finish c4 (e3").rest == "(e3"


def test_a_move_number_out_of_step_is_pointed_out():
    assert "a move may be missing" in done("", "type d4 1. d5 2. e4 ").complaint


@pytest.mark.parametrize("name", ["rulebook-game.agn", "annotated.agn", "rulebook-table.txt"])
def test_a_whole_game_is_pasted_as_it_is_read(name):
    assert done("", f"finish {(RECORDS / name).read_text()}").record == next(abandekit.read(RECORDS / name))


def test_any_text_typed_key_by_key_gives_the_game_that_it_gives_pasted():
    pieces = [
        *RULEBOOK[:9],
        "d5 x d4",
        "-",
        "1.",
        "3",
        "2...",
        "{",
        "}",
        "{a b}",
        "(",
        ")",
        "(c4)",
        "!?",
        "?",
        "--",
        ";",
    ]
    pieces += [
        "White",
        "wins",
        "Black resigns",
        "1-0",
        "14:13",
        "hello",
        "\n",
        "Result:",
        '[Round "3"]',
        "é😀",
        "$14",
    ]
    for seed in range(120):
        chance = random.Random(seed)
        text = "".join(
            chance.choice(pieces) + chance.choice(" " * 5 + "\n,") for _ in range(chance.randint(1, 7))
        )
        typed = start = done(
            FOUR, *chance.choice([[], ["go ply-1"], ["way insert"], ["way variation"], ["go first"]])
        )
        for length in range(1, len(text) + 1):
            typed = act(typed, Action(do="type", value=text[:length]))
        typed, pasted = (act(editor, Action(do="finish", value=text)) for editor in (typed, start))
        assert (typed.record, typed.at, typed.rest) == (pasted.record, pasted.at, pasted.rest), text


def test_a_result_that_was_filled_in_follows_the_moves_also_after_reopening():
    whole = done("", f"finish {' '.join(RULEBOOK)}").record
    assert whole.tags == {"Result": "1-0", "Score": "14:13"}
    reopened = done(abandekit.dumps(whole), "go ply-6", "way change", "finish g1")
    assert reopened.record.tags == {} and "no longer ends 1-0 14:13" in reopened.feedback
    assert done(abandekit.dumps(whole), "tag variant Abeo hex", "tag variant Abande hex").record == whole
    assert done(reopened, "way change", f"finish {RULEBOOK[5]}").record == whole


@pytest.mark.parametrize(
    "claims", [["tag Result 1-0", "tag Score 14:13"], ["tag Result 0-1"], ["tag Score 15:13"]]
)
def test_a_claim_that_was_given_stays(claims):
    given = done("", *claims)
    finished = done(given, f"finish {' '.join(RULEBOOK)}")
    assert finished.record.tags == done(finished, "delete").record.tags == given.record.tags


def test_the_comment_box_hides_evaluations_and_arrows_and_keeps_them():
    editor = done("d4 {Good [%eval 2] [%cal Gd4d5]}")
    assert view_of(editor)["fields"]["comment"] == "Good"
    assert done(editor, "comment Fine").record.plies[0].comment == "Fine [%eval 2] [%cal Gd4d5]"


def test_taking_a_game_that_lacks_the_selected_variation_goes_to_where_it_began():
    editor = done("d4 d5 (c4 c3) e4", "go ply-2-v1-3")
    assert act(editor, Action(do="take", game=GamePayload(**game_value(one("d4 d5 e4"))))).at == (0,)


def test_the_page_says_what_a_move_will_do():
    def region(name, *actions):
        return view_of(done(FOUR, *actions))["regions"][name]

    assert "replaces 1. d5" in region("advice", "go ply-2", "way change")
    assert "touches no other piece" in region("advice", "play g1") and "The scoresheet has g1" in region(
        "advice", "play g1"
    )
    assert "Replace 2 moves from 1... e4" in region("decision", "go ply-2", "finish c4 c3")
    assert "already has 1... e4" in region("advice", "go ply-2", "play c4")
    assert region("decision", "go ply-2") == ""
    abeo = view_of(done('[Game "Abeo"] e5'))
    assert "again for one token" in abeo["regions"]["advice"] and not abeo["controls"]["has_pass"]


@pytest.mark.parametrize("text", ["Black ", "White ", "Schwarz ", "Black res"])
def test_the_start_of_a_result_is_no_error(text):
    editor = done(FOUR, f"type {text}")
    assert (editor.complaint, editor.rest) == ("", text)
    assert "not a move" in done(FOUR, "type Blak ").complaint


@pytest.mark.parametrize("start", ["go ply-2", "go last"])
def test_tried_moves_are_a_line_of_the_game_that_is_not_saved(start):
    tried = done(FOUR, start, "way explore", "play c4", "finish e3 {good}", "mark !")
    assert as_saved(tried.record) == one(FOUR) and view_of(tried)["game"] == game_value(one(FOUR))
    assert done(tried, "go back", "go forward").at == tried.at
    assert tried.scene.position.stacks["e3"] == "W" and view_of(tried)["fields"]["comment"] == "good"
    kept = done(tried, "keep variation")
    again = done(
        kept,
        "go first",
        *["go forward"] * (2 if start == "go ply-2" else 4),
        "finish c4 e3",
        "keep variation",
    )
    assert as_saved(kept.record) == kept.record == again.record != one(FOUR)


def test_stepping_back_and_forward_retraces_the_tried_moves():
    tried = done(FOUR, "go ply-2", "way explore", "finish c4 e3")
    assert done(tried, *["go back"] * 3, *["go forward"] * 3).at == tried.at


@pytest.mark.parametrize("action", ["delete", "comment so", "mark !", "finish Black resigns"])
def test_the_game_itself_is_not_changed_while_moves_are_tried(action):
    with pytest.raises(abandekit.AbandekitError, match="Back to the game"):
        done(FOUR, "way try", action)


def test_a_typed_result_is_confirmed_and_is_refused_in_a_variation():
    assert done(FOUR, "type Black resigns ").feedback == "The result is 1-0, resignation."
    assert "has no result" in done(FOUR, "way variation", "type c4 Black resigns ").complaint


def test_an_outside_change_does_not_drop_an_undecided_line():
    with pytest.raises(abandekit.AbandekitError, match="changed in the file"):
        adopted(done(FOUR, "go ply-3", "play c4", "go first"), "d4 d5 e4", "editing")


def test_the_engine_answers_only_the_move_that_was_just_tried():
    tried = done(FOUR, "way try", "play c4")
    assert tried.awaits_answer and done(tried, "show").awaits_answer
    assert not any(
        done(tried, action).awaits_answer for action in ("play e3", "go back", "delete", "discard")
    )


def adopted(editor, text, value=""):
    return act(editor, Action(do="adopt", game=GamePayload(**game_value(one(text))), value=value))


def test_the_files_new_version_keeps_the_selection_the_mode_and_unsaved_lines():
    changing = adopted(done(FOUR, "go ply-3", "way change"), "c4 d4 d5 e4 c3", "editing")
    assert (changing.at, changing.way) == ((3,), "change")
    trying = adopted(done(FOUR, "go ply-2", "way explore", "finish c4 e3"), '[Round "2"] d4 d5 e4 (d3) c3')
    assert (trying.at, trying.record) == (
        (2, 1, 1),
        one('[Round "2"] d4 d5 e4 (d3) ({[%not saved]} c4 e3) c3'),
    )
    gone = adopted(done(FOUR, "go ply-3", "way change"), "d4 d5 c3")
    assert (gone.at, gone.way) == ((1,), "next")


@pytest.mark.parametrize("text", ["d4 d5 c3", "d4 d5 e3 c3", "d4 d5 e4 {theirs} c3"])
def test_an_edit_in_progress_is_not_moved_to_a_ply_that_the_file_has_changed(text):
    with pytest.raises(abandekit.AbandekitError, match="changed in the file"):
        adopted(done(FOUR, "go ply-3"), text, "editing")


def test_the_clicks_in_a_draft_of_release_0_5_are_replayed():
    editor = done(FOUR)
    for cell in ("b2", "d5", "d4"):
        editor = act(editor, Action(do="click", name=cell))
    assert editor.record == one(f"{FOUR} b2 d5-d4")


def test_a_variation_becomes_the_main_line_with_every_note():
    record = one("d4 {a} d5! {b} ({c} c4 {d} (e4) c3) {e} (e3) {f} e4 {g}")
    assert record.with_main_line(2) == one("d4 {a c} c4 {d} (d5! {b e f} e4 {g}) (e3) (e4) c3")
    assert done("d4 d5 (c4 c3 (b3 b2)) e4", "go ply-2-v1-3-v1-4", "promote").record == one(
        "d4 c4 (d5 e4) b3 (c3) b2"
    )
    for text, variation in (("d4 d5 (--)", 1), ("d4 d5 (c4)", 2), ("d4 d5 (c4)", 0)):
        with pytest.raises(abandekit.AbandekitError):
            one(text).with_main_line(2, variation)


def test_selecting_an_illegal_move_turns_no_mode_on():
    editor = done("d4 d5 g1 c3")
    assert (editor.at, editor.way) == ((2,), "next") and "press Change" in view_of(editor)["regions"][
        "advice"
    ]
    assert done(editor, "go ply-3", "way change", "play e4").record == one(FOUR)


@pytest.mark.parametrize(
    "text",
    [
        "d4 e7+a1 ? d? -- d44",
        '[Result "1-0"] [Score "1:2"] d4 Black wins 13:14',
        "{a} d4! $14 {b} d5 ({c} -- c3 (d?)) {d}",
        '[Game "Abeo"] e5 e7+a1 e1xe2',
    ],
)
def test_a_game_comes_back_from_the_page_unchanged(text):
    assert record_of(GamePayload(**game_value(one(text)))) == one(text)


def test_an_unreadable_move_loses_its_mark():
    marked = done("d4 d? (c?)", "mark ?", "go enter", "mark ?").record
    assert marked != record_of(GamePayload(**game_value(marked))) == one("d4 d? (c?)")


def test_a_hint_to_add_a_tag_is_left_out():
    def problems(text):
        return view_of(done(text))["regions"]["problems"]

    assert "14:13" in (early := problems('[Score "14:13"] d4 d5 1-0')) and "<small>" not in early
    assert "<small>" in problems(f'[Score "13:14"] {" ".join(RULEBOOK)}')

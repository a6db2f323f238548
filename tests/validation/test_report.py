import pytest

import abandekit
from tests.support import RULEBOOK, codes, one

GAME = " ".join(RULEBOOK)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GAME, []),
        (f'[Result "1-0"] [Score "14:13"] {GAME} *', []),
        (f"{GAME} 0-1", ["result-mismatch"]),
        (f'[Result "1-0"] {GAME} 0-1', ["result-mismatch"]),
        (f'[Termination "resignation"] {GAME} 0-1', ["result-mismatch"]),
        (f'[Score "13:14"] {GAME}', ["score-mismatch"]),
        (f'[Score "14:13"] {GAME} White wins 15:13', ["score-mismatch"]),
        ("d4 d5 1-0 0-1", ["result-mismatch"]),
        ('[Result "1-0"] [Termination "time"] d4 d5 0-1', ["result-mismatch"]),
        ("d4 d5 1-0", ["unfinished"]),
        ('[Termination "normal"] d4 d5 1-0', ["unfinished"]),
        ('[Termination "Agreement"] [Score "1:1"] d4 d5 1/2-1/2', []),
        ('[Termination "forfeit"] 0-0', []),
        ('[White "Club A"] [Black "-"] [Termination "bye"] 1-0', []),
        ('[White "Club A"] [Black "Club B"] [Termination "bye"] 1-0', ["bad-tag"]),
        ('[Score "9:9"] d4 g1 1-0', ["not-touching"]),
        ('[Position "d4:B d5:W e4:B white"] 12. d5-d4 c3 13. e3', []),
        ('[Result ""] [Board ""] [Position ""] d4', []),
        ('[Termination "rain"] d4', ["unknown-termination"]),
        *((f"[{tag}] d4", ["bad-tag"]) for tag in ('Result "2-0"', 'Score "x"', 'Board "round"')),
        *(
            (f"[{tag}] d4", ["bad-tag"])
            for tag in ('Game "Go"', 'Game "Abeo"] [Board "snub"', 'Position "d4"')
        ),
    ],
)
def test_tags_are_checked_against_each_other_and_the_board(text, expected):
    assert codes(one(text)) == expected


def test_each_line_is_replayed_up_to_its_first_illegal_move():
    report = abandekit.validate(one("d4 1. d5 (1. c3 g1 2. g2) (1. c4 (1. d4)) e4 2. a1 a2 (2... a3)"))
    found = [(problem.code, problem.ply, problem.move, problem.column) for problem in report.problems]
    assert found == [("not-touching", 3, "g1", 17), ("occupied", 2, "d4", 38), ("not-touching", 4, "a1", 49)]
    assert (report.plies, report.score, str(report.position)) == (5, (1, 2), "d4:B d5:W e4:B white")


def test_a_problem_says_why_and_what_was_legal():
    (problem,) = abandekit.validate(one("d4 1. d5 e4 2. d6 f4 3. d5-d4")).problems
    assert problem.message == "White's 3. d5-d4 would cut d6 off from the band"
    assert problem.hint == "of the 13 legal moves, the nearest are c4, c5, d3, e3 and c3"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (f"{' '.join(RULEBOOK[:51])} z9", "legal move"),
        ("d4 d5 1-0", '[Termination "resignation"]'),
        ('[Score "9:9"] d4 d5', '[Termination "unrecorded"]'),
        ('[Score "9:9"] [Ruling "stands"] d4 d5 1-0', "ruling lets the result stand"),
        (f'[Score "13:14"] {GAME}', "White's points first"),
        (f'[Result "1-0"] {GAME} 0-1', "the result on the board is 1-0 (14:13)"),
        (f'[Score "14:13"] {GAME} White wins 15:13', "the score on the board is 14:13"),
    ],
)
def test_hints_say_how_to_correct_the_record(text, hint):
    (problem,) = abandekit.validate(one(text)).problems
    assert hint in problem.hint


def test_defaults_apply_only_to_records_that_name_none():
    records = abandekit.parse('d4 e5 * [Board "hex"] d4 * [Game "Abeo"] e9', board="square")
    assert [record.tags for record in records] == [{"Board": "square"}, {"Board": "hex"}, {"Game": "Abeo"}]
    assert not any(map(codes, records))


def test_a_record_built_in_python_is_checked_too():
    assert codes(abandekit.Record({"Score": "2:0"}, one("d4").plies)) == ["score-mismatch"]


@pytest.mark.parametrize(
    ("text", "found", "result"),
    [
        ('[Ruling "stands"] d4 g1 d5 0-1', [("not-touching", "warning")], "0-1"),
        (
            f'[Ruling "stands"] {" ".join(RULEBOOK)} 0-1 13:14',
            [("result-mismatch", "warning"), ("score-mismatch", "warning")],
            "0-1",
        ),
        ('[Ruling "stands"] d4 g1', [("not-touching", "error")], "*"),
        ('[Ruling "stands"] d4 ? 1-0', [("syntax", "error")], "1-0"),
        ('[Termination "unrecorded"] d4 d5 0-1 12:17', [], "0-1"),
        ('[Termination "unrecorded"] d4 g1 0-1', [("not-touching", "error")], "0-1"),
        ('[Result "1-0"] [Score "12:17"]', [("result-mismatch", "error")], "1-0"),
        ('[Result "1-0"] [Score "12:17"] [Termination "time"]', [], "1-0"),
    ],
)
def test_rulings_and_unrecorded_moves_are_allowed_even_when_strict(text, found, result):
    report = abandekit.validate(one(text), strict=True)
    assert ([(problem.code, problem.severity) for problem in report.problems], report.result) == (
        found,
        result,
    )


@pytest.mark.parametrize(
    ("tags", "plies", "expected", "finished"),
    [
        ('[Result "1-0"] [Score "14:13"]', 50, [], True),
        ('[Result "1-0"] [Score "14:13"]', 51, [], True),
        ('[Score "14:13"] [Termination "normal"]', 50, [], True),
        ('[Result "0-1"] [Score "14:13"]', 50, ["result-mismatch"], True),
        ('[Result "0-1"] [Score "14:13"] [Termination "time"]', 50, [], False),
        ('[Result "1-0"]', 50, ["unfinished"], False),
        ('[Result "1-0"] [Score "15:13"]', 50, ["unfinished", "score-mismatch"], False),
        ('[Result "1-0"] [Score "1:1"]', 2, ["unfinished"], False),
    ],
)
def test_a_game_without_its_closing_passes(tags, plies, expected, finished):
    record = one(f"{tags} {' '.join(RULEBOOK[:plies])}")
    assert (codes(record), abandekit.validate(record).finished) == (expected, finished)


def test_the_score_counts_without_the_closing_passes(tmp_path):
    sheet = '[Round "1"] [White "A"] [Black "B"] {} White wins 14:13'
    short, full = (one(sheet.format(" ".join(moves))) for moves in (RULEBOOK[:50], RULEBOOK))
    assert str(abandekit.standings([short])) == str(abandekit.standings([full]))
    abandekit.render(short, tmp_path / "game.html")
    page = (tmp_path / "game.html").read_text(encoding="utf-8")
    assert "1–0 (14:13)" in page and "White wins" in page


@pytest.mark.parametrize(
    "words",
    [
        *("Unplayed", "not played", "no show", "No-show", "default", "won by default"),
        *("nicht gespielt", "Schwarz nicht angetreten", "Nichtantritt", "non giocata", "a tavolino"),
    ],
)
def test_words_for_a_game_that_was_not_played(words):
    record = one(f'[Result "1-0"] [Termination "{words}"]')
    assert (record.tags["Termination"], codes(record)) == ("forfeit", [])


@pytest.mark.parametrize("words", ["not played to the end", "non giocata fino alla fine", "not by default"])
def test_words_that_only_look_like_a_forfeit(words):
    assert codes(one(f'[Result "1-0"] [Termination "{words}"]')) == ["unknown-termination"]


@pytest.mark.parametrize(
    "form", ['[Result "{0}"]', '[Round "1"] {0}', '[Result "{0}"] {0}', "White,Black,Result\nA,B,{0}"]
)
@pytest.mark.parametrize(
    ("text", "result"), [("1F-0F", "1-0"), ("0f – 1f", "0-1"), ("0F-0F", "0-0"), ("1-0F", "1-0")]
)
def test_results_that_mean_a_forfeit(form, text, result):
    record = one(form.format(text))
    assert (record.tags["Result"], record.tags["Termination"], codes(record)) == (result, "forfeit", [])

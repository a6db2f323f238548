import pytest

import abandekit
from abandekit.formats.agn import reader
from tests.support import DATA, RULEBOOK, codes, one, texts

CLEAN = "d4 1. d5 e4 2. d5-d4 c3"


@pytest.mark.parametrize(
    "text",
    [
        "d4 d5 e4 d5-d4 c3",
        "1. d4 d5 2. e4 d5-d4 3. c3",
        "1. d4 2. d5 3. e4 4. d5-d4 5. c3",
        "1... d4 2. d5 e4 3. d5-d4 c3",
        "1. ... d4 2. d5 e4 3. d5-d4 c3",
        "0. d4 1.d5 1...e4 2.d5-d4 2… c3",
        "d4 1) d5 e4 2) d5-d4 c3",
        "D4 1. D5 E4 2. D5XD4 C3",
        *(
            f"d4 1. d5 e4 2. d5{link}d4 c3"
            for link in ("", "x", " - ", " -", "- ", "–", " — ", "−", "‑", " x ", "->")
        ),
        "d4\u00a01.\u00a0d5\u202fe4 2. d5\u00a0-\u00a0d4 c3",
        "\n\n  d4\r1. d5 e4\r\n\r\n2. d5-d4 c3  \n\n",
        "d4 1. d5 e4 2. d5-d4 c3 3. 4. 5.",
        "White\tBlack\n\td4\n1\td5\te4\n2\td5-d4\tc3\n",
        "Game 1 (final), group A1\nWHITE BLACK\n- d4\n1. d5 e4\n2. d5-d4 c3\n",
        "Moves\nGame one, moves\nMove\tWhite\tBlack\n\t\td4\n1.\td5\te4\n2.\td5-d4\tc3\n",
        "Black White\n1. d4 d5\n2. e4 d5-d4\n3. c3 –\n",
        "Winter Cup 2026\n===\n\nd4\n1. d5 e4\n2. d5-d4 c3\n",
        "# 1. Runde\n\n| Nr. | **Weiß** | **Schwarz** |\n|--:|:-|---|\n| | | d4 |\n| 1 | d5 | e4 |\n| 2. | d5-d4 | c3 |\n",
        "White Black White Black\n d4 2. d5-d4 c3\n1. d5 e4\n",
        "White Black\n d4\n1. d5 e4\n\nWhite Black\n2. d5-d4 c3\n",
    ],
)
def test_spellings_give_the_clean_record(text):
    record = one(text)
    assert (record, record.problems) == (one(CLEAN), ())


@pytest.mark.parametrize("language", ["en", "de", "it"])
def test_the_rulebooks_tables(language):
    (record,) = abandekit.read(DATA / "inputs" / f"sample-game-{language}.txt")
    assert (texts(record.moves), record.tags, record.problems) == (
        RULEBOOK,
        {"Result": "1-0", "Score": "14:13"},
        (),
    )


@pytest.mark.parametrize("left_rows", range(1, 27))
@pytest.mark.parametrize(("gap", "dot"), [("\t", "."), (" ", "."), (" | ", "")])
def test_two_blocks_of_any_heights(left_rows, gap, dot):
    rows = [["", "", "d4"]] + [[f"{n}{dot}", *RULEBOOK[2 * n - 1 : 2 * n + 1], ""][:3] for n in range(1, 27)]
    left, right = rows[:left_rows], [*rows[left_rows:], ["White wins 14:13."]]
    height = max(len(left), len(right))
    lines = [(left + [["", "", ""]] * height)[row] + (right + [[]] * height)[row] for row in range(height)]
    record = one("White Black White Black\n" + "\n".join(gap.join(line) for line in lines))
    assert (texts(record.moves), record.tags["Score"], record.problems) == (RULEBOOK, "14:13", ())


@pytest.mark.parametrize(
    ("words", "tags"),
    [
        ("White wins 13:14.", {"Result": "1-0", "Score": "14:13"}),
        ("BLACK WINS 15-12", {"Result": "0-1", "Score": "12:15"}),
        ("Schwarz gewinnt mit 12:15", {"Result": "0-1", "Score": "12:15"}),
        ("Weiss gewinnt 14 zu 13!", {"Result": "1-0", "Score": "14:13"}),
        ("Il nero vince 15 a 12.", {"Result": "0-1", "Score": "12:15"}),
        ("Unentschieden 9:9", {"Result": "1/2-1/2", "Score": "9:9"}),
        ("White resigns.", {"Result": "0-1", "Termination": "resignation"}),
        ("Black wins on time 5:3", {"Result": "0-1", "Termination": "time", "Score": "5:3"}),
        ("½–½", {"Result": "1/2-1/2"}),
        ("1 - 0 (14:13)", {"Result": "1-0", "Score": "14:13"}),
        ("1–0.", {"Result": "1-0"}),
        ("0-0", {"Result": "0-0"}),
        ("White wins 14:13.\n1-0", {"Result": "1-0", "Score": "14:13"}),
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n\t"])
def test_results(words, tags, gap):
    record = one(f"d4 1. d5{gap}{words}")
    assert (record.tags, record.problems, len(record.plies)) == (tags, (), 2)


@pytest.mark.parametrize(
    ("tag", "name", "value"),
    [
        ('[WHITE "Club B"]', "White", "Club B"),
        ("[White “Club B”]", "White", "Club B"),
        ("[White „Club B“]", "White", "Club B"),
        ('[ board\t"SQUARE" ]', "Board", "square"),
        ('[result "½-½"]', "Result", "1/2-1/2"),
        ('[Score "14 – 13"]', "Score", "14:13"),
        ('[eLo_2 "1-0 {x} ]"]', "eLo_2", "1-0 {x} ]"),
        ('[Site "The "Old" Hall"]', "Site", 'The "Old" Hall'),
        ('[Site "a \\"b\\" C:\\new\\\\"]', "Site", 'a "b" C:\\new\\'),
        ('[Site "C:\\"]', "Site", "C:\\"),
        ('[Site "a\\"]"]', "Site", 'a"]'),
    ],
)
def test_tags(tag, name, value):
    assert one(f"{tag}\nd4").tags == one(f"{tag} d4").tags == {name: value}


def test_notes_land_on_their_plies():
    record = one(
        '; first\n[Round "1"] ; second\n{ third } d4 !? {a} {b} (c3 $2 (c4) {c}) ({d} e4) ; e\n1. d5 1-0 {f}'
    )
    first, second = record.plies
    assert (record.comment, first.mark, first.comment, second.comment) == (
        "first second third",
        "!?",
        "a b e",
        "f",
    )
    inner = first.variations[0].plies[0]
    assert (inner.mark, inner.comment, str(inner.variations[0].plies[0].move)) == ("?", "c", "c4")
    assert first.variations[1].comment == "d"


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ("d4 d5 * c3 *", [2, 1]),
        ("d4 1. d5 e4\nc3 1. c4\n", [3, 2]),
        ("1. d4 d5 2. e4\n\n1. c3 c4", [3, 2]),
        ("d4\n\n1. d5 e4\n\n2. c3", [4]),
        ('[White "a"]\n[Termination "bye"]\n\n[Round "1"]\n[White "b"]\n\nd4', [0, 1]),
        ('d4 {quoting\n1-0\n\n[Event "x"]\n} d5 *', [2]),
        ("One\nWhite Black\nd4\n1. d5\nWhite wins 1:1\nTwo\nWhite Black\nc3\n", [2, 1]),
        ("*\n\n{a} *\n", [0, 0]),
        ("1. d4\n({or} 1. c3) d5", [2]),
        ("; nothing\n{here}", []),
    ],
)
def test_where_games_part(text, plies):
    records = abandekit.parse(text)
    assert [len(record.plies) for record in records] == plies
    assert not any(record.problems for record in records)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("d4 1. d5 @ e4", 10),
        ("d4 1. d55 e4", 7),
        ("d4 1. xd5 e4", 7),
        ("d4 1. d5e e4", 7),
        ("d4 1. d5- 2. e4", 7),
        ("d4 1. d5 some stray words e4", 10),
        ("d4 1. d5 7 e4", 10),
        ("d4 1. d5 e4 42", 13),
        ("d4 1. ? e4", 7),
        ("d4 1. d5!!! e4", 9),
        ("d4 1. d5 (e4 e3 *", 10),
        ("d4 1. d5 ) e4", 10),
        ("d4 1. d5 } e4", 10),
        ("d4 1. d5 {open e4", 10),
        ("d4 1. d5 [e4] c3", 10),
        ("d4 1. d5+e4", 7),
        ("d4 1. d5 1-0 oops", 14),
        ("d4 1. d5 1-0 2. c3", 14),
        ("d4 1. (d5) e4", 7),
        ("d4 1. d5 ((c3))", 11),
        ("[Event Club night] d4", 1),
        ("stray words\nd4 d5", 1),
        ("Board: square\nWhite Black\nd4\n1. e5", 1),
    ],
)
def test_a_syntax_error_is_located_and_costs_only_its_game(text, column):
    first, second = abandekit.parse(f'{text}\n\n[Round "2"]\nd4 1. d5 {{closed}} *')
    assert [(problem.code, problem.line, problem.column) for problem in first.problems] == [
        ("syntax", 1, column)
    ]
    assert (second.tags, len(second.plies), second.problems) == ({"Round": "2"}, 2, ())


@pytest.mark.parametrize(
    "text", ["White Black\n1. d4 d5\n2. e4 c3", "White Black White Black\nd4 c3 b2\nd5 e4"]
)
def test_tables_that_could_be_misread_are_refused(text):
    assert codes(one(text))[0] == "syntax"


@pytest.mark.parametrize(
    "text",
    [
        "d4 1. d5 e4 3. c3 b2 4. e3",
        "d4 1. d5 e4 1. c3",
        "d4\n1. d5 e4\n1. c3 b2\n2. e3",
        "d4 2. d5 e4 3. c3",
        "d4 1. d5 2. e4",
    ],
)
def test_a_number_out_of_step_is_one_warning(text):
    assert codes(one(text)) == ["move-number"]
    assert abandekit.validate(one(text)).valid and not abandekit.validate(one(text), strict=True).valid


def test_a_comment_left_open_ends_with_its_game_even_without_tags():
    first, second = abandekit.parse("d4 d5 {never closed e4 *\nc3 c4 *")
    assert (codes(first), codes(second), len(second.plies)) == (["syntax"], [], 2)


def test_a_tag_given_twice():
    assert codes(one('[White "a"]\n[white "b"]\nd4')) == ["bad-tag"]


def test_libre_signs_are_not_dashes():
    record = one("0,0 1.1,0 0,1 2. −1,1 1,0 -1,0 0,0-1,0 0,0 -> -1,0 1-0", board="libre")
    assert texts(record.moves) == ["0,0", "1,0", "0,1", "-1,1", "1,0", "-1,0", "0,0->1,0", "0,0->-1,0"]


@pytest.mark.parametrize(
    "game",
    [
        '[Round "1"]\n\nd4 1. d5 g1 *\n\n',
        '[Round "}{"]\nd4 {a *\n[Event "x"]\n\\} *\n[Site "y"]\n} 1. d5 g1 *\n',
        "d4 1. d5 g1 * ",
        "White Black\nd4\n1. d5 g1\nWhite wins\n",
    ],
)
def test_batches_do_not_change_games_or_their_places(game, monkeypatch):
    def seen():
        return [
            (record, abandekit.validate(record).problems[0].location[:2]) for record in abandekit.parse(text)
        ]

    text = game * 400
    whole = seen()
    monkeypatch.setattr(reader, "BLOCK", 2048)
    monkeypatch.setattr(reader.limits, "GAME", reader.limits.GAME._replace(most=1000))
    monkeypatch.setattr(reader.Source.blocks, "__defaults__", (701,))
    assert len(whole) == 400 and seen() == whole

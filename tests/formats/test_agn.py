import pytest

import abandekit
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


def test_annotations_are_attached_to_the_right_plies():
    record = one(
        '; first\n[Round "1"] ; second\n{ third } d4 !? {a} {b} (c3 $2 (c4) {c}) ({d} e4) ; e\n1. d5 1-0 {f}'
    )
    first, second = record.plies
    assert (record.comment, first.mark, first.comment, second.comment) == (
        "first second third",
        "!?",
        "a b",
        "f",
    )
    assert first.variations[1].comment_after == "e"
    inner = first.variations[0].plies[0]
    assert (inner.mark, inner.variations[0].comment_after, str(inner.variations[0].plies[0].move)) == (
        "?",
        "c",
        "c4",
    )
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
        ("d4 1. d5 e4 2.\nc3! 1. c4 d3", [3, 3]),
        ("1. d4\n({or} 1. c3) d5", [2]),
        ("; nothing\n{here}", []),
    ],
)
def test_where_one_game_ends_and_the_next_begins(text, plies):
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
        ("d4 1. d5 1-0 2. c3", 14),
        ("d4 1. (d5) e4", 7),
        ("d4 1. d5 ((c3))", 11),
        ("[Event Club night] d4", 1),
    ],
)
def test_a_syntax_error_is_located_and_does_not_affect_the_next_game(text, column):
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
        "d4\n1 d5\n2 c3 b2",
        "d4 1. d5 2. e4",
    ],
)
def test_a_wrong_move_number_gives_one_warning(text):
    assert codes(one(text)) == ["move-number"]
    assert abandekit.validate(one(text)).valid and not abandekit.validate(one(text), strict=True).valid


def test_a_comment_left_open_ends_with_its_game_even_without_tags():
    first, second = abandekit.parse("d4 d5 {never closed e4 *\nc3 c4 *")
    assert (codes(first), codes(second), len(second.plies)) == (["syntax"], [], 2)


def test_a_tag_given_twice():
    assert codes(one('[White "a"]\n[white "b"]\nd4')) == ["bad-tag"]


def test_minus_signs_in_libre_are_not_capture_dashes():
    record = one("0,0 1.1,0 0,1 2. −1,1 1,0 -1,0 0,0-1,0 0,0 -> -1,0 1-0", board="libre")
    assert texts(record.moves) == ["0,0", "1,0", "0,1", "-1,1", "1,0", "-1,0", "0,0->1,0", "0,0->-1,0"]


@pytest.mark.parametrize(
    "text",
    [
        "d4, d5, e4, d5-d4, c3.",
        "d4,d5,e4,d5-d4,c3",
        "d4, 1. d5 e4, 2. d5-d4 c3.",
        "> d4 1. d5\n>\n> > e4 2. d5-d4 c3\n>",
        "> White\tBlack\n> \td4\n> 1.\td5\te4\n> 2.\td5-d4\tc3\n",
        "Cup of 12-13 December 2026, 14:30\nWhite Black\nd4\n1. d5 e4\n2. d5-d4 c3",
        "U16 Final\nGroup A1\n(second board)\nWhite Black\nd4\n1. d5 e4\n2. d5-d4 c3",
        "Tie-break\nWhite Black\nd4\n1. d5 e4\n2. d5-d4 c3",
    ],
)
def test_punctuation_mail_quotes_and_titles_are_ignored(text):
    assert (one(text), one(text).problems) == (one(CLEAN), ())


@pytest.mark.parametrize(
    "text",
    [
        f"Hello,\n\n{CLEAN}",
        f"{CLEAN}\nBest wishes; please pass it on (soon)\n+49 171 1234567",
        f"{CLEAN} * thanks for the game",
        f"From: Player A\nDate: Fri, 25 Dec 2026 14:13:00 +0100\nSubject: Game\n\n{CLEAN}",
        f"On Fri, 25 Dec 2026 at 14:13, Player A wrote:\n> {CLEAN}",
        f"I will draw it later, see you at 19:30.\n{CLEAN}",
        "Here is our game.\nWhite Black\nd4\n1. d5 e4\n2. d5-d4 c3",
    ],
)
def test_text_outside_a_game_gives_one_warning(text):
    assert (one(text), codes(one(text))) == (one(CLEAN), ["ignored-text"])


@pytest.mark.parametrize(
    "text",
    [
        f"We began with c3, I think\n{CLEAN}",
        f"{CLEAN} *\n\nand then came (c4).",
        f"{CLEAN}\nthen we both pass",
        f"{CLEAN}\nIt ended 14:13 for me",
        f"{CLEAN}\nSo it is 1-0, sorry",
        f"{CLEAN}\nI think White won",
        f"{CLEAN}\n3. pas",
        f"{CLEAN}\nhe gave up\n1-0",
        "d4 1. d5 e4\nsome words\n2. c3",
        "d44\n1. d5 e4",
        "The c3 opening\nWhite Black\nd4\n1. d5 e4",
        "d4, , d5",
        "Only words here",
    ],
)
def test_outside_text_that_may_contain_part_of_the_game_is_an_error(text):
    assert "syntax" in codes(one(text))


@pytest.mark.parametrize(
    "text",
    [
        "White: Player A\nBlack: Player B\nBoard: Square\nResult: 1/2\nd4",
        "Weiß: Player A, Schwarz: Player B\nBrett: square\n\nd4\n\nErgebnis: Remis",
        '> bianco : Player A\n[Black "Player B"]\nTavoliere: square\nMosse: d4 0.5-0.5',
    ],
)
def test_labels_are_tags(text):
    tags = {"White": "Player A", "Black": "Player B", "Board": "square", "Result": "1/2-1/2"}
    assert (one(text).tags, one(text).problems) == (tags, ())


def test_labels_below_the_moves_stay_with_their_game():
    text = "White: A\nd4\n\nResult: 1-0\n\nRound: 2\nWhite: B\nc3\nResult: 0-1\nWhite: C\nd4"
    assert [record.tags for record in abandekit.parse(text)] == [
        {"White": "A", "Result": "1-0"},
        {"Round": "2", "White": "B", "Result": "0-1"},
        {"White": "C"},
    ]


def test_glyphs_are_kept_by_the_lossless_formats():
    record = one("d4 $0 $1 $255 1. d5!? ± ! e4+= ∞ (1... c3 -+)")
    assert [(ply.mark, ply.glyphs) for ply in record.plies] == [
        ("!", ("$0", "$255")),
        ("!?", ("±", "$1")),
        ("", ("+=", "∞")),
    ]
    for format in ("agn", "json", "yaml", "csv"):
        assert one(abandekit.dumps(record, format)) == record
    assert codes(one("d4 $256")) == ["syntax"]


def test_time_columns_and_percent_lines_are_comments():
    record = one("% typed\nNr. Weiß Zeit Schwarz Zeit\nd4 1:00:03\n1 d5 14:13 e4 12\n2 c3 0:45\n% end")
    assert [record.comment, *(ply.comment for ply in record.plies)] == [
        "typed",
        "1:00:03",
        "14:13",
        "12",
        "0:45 end",
    ]
    assert (record.tags, record.problems) == ({}, ())


def test_a_semicolon_that_hides_moves_is_a_warning():
    assert codes(one("d4 1. d5 e4; 2. c3 b2")) == ["moves-in-comment"]
    assert codes(one("d4 1. d5 ; solid e4 2. c3 b2 1-0")) == ["moves-in-comment"]
    assert codes(one("d4 1. d5 e4; or c3")) == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("Time forfeit", "time"),
        ("rules infraction", "adjudication"),
        ("Weiß gewinnt durch Aufgabe", "resignation"),
        ("Game drawn by agreement", "agreement"),
        ("unterminated", "unterminated"),
    ],
)
def test_terminations_in_words(words, cause):
    record = one(f'[Termination "{words}"] d4')
    assert (record.tags["Termination"], codes(record)) == (cause, [])


@pytest.mark.parametrize("words", ["fire alarm", "didn’t resign", "ohne Aufgabe", "resigned or lost on time"])
def test_other_terminations_are_kept_with_a_warning(words):
    record = one(f'[Termination "{words}"] d4 1-0')
    assert (record.tags["Termination"], codes(record)) == (words, ["unknown-termination"])


def test_a_number_in_the_board_tag_moves_to_another_tag_if_there_is_a_default_board():
    assert one('[Board "3"] [Game "2"] d4 e5', board="square").tags == {
        "Board": "square",
        "BoardNumber": "3",
        "Game": "2",
    }


def test_problems_come_in_file_order():
    assert codes(one('[Result "?"]\nd4 1. g1 e4 3. c3 (3. z9)')) == ["bad-tag", "not-touching", "move-number"]


@pytest.mark.parametrize(
    "text",
    [
        f"{CLEAN}\nDraw offered, declined",
        f"Draw for round 2\n{CLEAN}",
        f"12.03.2024\n{CLEAN}\n\n[cid:image001.png]",
        f"{CLEAN}\n*Player A*\nHauptstr. 12a\n10115 Berlin",
        "White  Player A\nWhite Black\nd4\n1. d5 e4\n2. d5-d4 c3",
        "Player A won by resignation\nWhite Black\nd4\n1. d5 e4\n2. d5-d4 c3",
    ],
)
def test_words_that_only_look_like_notation(text):
    assert (one(text), codes(one(text))) == (one(CLEAN), ["ignored-text"])


@pytest.mark.parametrize(
    "text",
    [
        f"Round: 3 {CLEAN}",
        f"{CLEAN}\nWeiß gewinnt nicht",
        f"{CLEAN}\nWhite lost on time.",
        f"{CLEAN}\nWinner: White",
    ],
)
def test_moves_in_a_label_and_results_in_a_sentence_are_errors(text):
    assert codes(one(text)) == ["syntax"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("d4 1:0", [{"Result": "1-0"}]),
        ("d4 Draw agreed", [{"Result": "1/2-1/2", "Termination": "agreement"}]),
        ('[Result "1-0 kampflos"]', [{"Result": "1-0", "Termination": "forfeit"}]),
        ('[Termination "White resigns"] d4', [{"Result": "0-1", "Termination": "resignation"}]),
        ('[Termination "White resigns"] [Result "1-0"]', [{"Result": "1-0", "Termination": "White resigns"}]),
        (
            "White: A - Black: B1\nd4\nDate: 2026\n\nWhite: C",
            [{"White": "A", "Black": "B1", "Date": "2026"}, {"White": "C"}],
        ),
        (
            "White: A\nResult: +/-\nWhite: C\nd4",
            [{"White": "A", "Result": "1-0", "Termination": "forfeit"}, {"White": "C"}],
        ),
    ],
)
def test_results_and_labels_in_everyday_forms(text, tags):
    records = abandekit.parse(text)
    assert [record.tags for record in records] == tags and not any(record.problems for record in records)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d4 1. d5 e4 3. c3", "the move number is 3, but 2 was expected here"),
        (
            "d4 1. d5 1. e4",
            "move number 1 comes in the middle of that move: something may be written twice",
        ),
        ("d4 1. d5 2. e4", "move number 2 comes before move 1 is complete: a move may be missing"),
        ("d4 1. d5 1-0 2. c3", "'2.' comes after the result"),
        (
            "We began with c3\nd4",
            "this text outside the game contains the move c3: 'We began with c3'",
        ),
    ],
)
def test_a_message_says_what_is_wrong(text, message):
    assert [problem.message for problem in one(text).problems] == [message]

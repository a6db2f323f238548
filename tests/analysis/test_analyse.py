import json
import re
import signal
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean

import pytest

import abandekit
from tests.players import played_record
from tests.support import DATA, PROGRAM, RECORDS, RULEBOOK, after, conformance, one, run, run_json

ENDGAMES = conformance("endgames.jsonl")
BOARDS = ["hex", "square", "snub"]


@cache
def true_lead(position):
    """Return White's lead by plain minimax on the reference rules, without the kernel."""
    if position.over:
        return position.score.white - position.score.black
    return (max if position.turn == "white" else min)(
        true_lead(position.play(move)) for move in position.legal_moves()
    )


def last_plies(seed, board, count):
    record = played_record(seed, board=board, greed=0.8)
    start = list(record.positions())[-count - 1]
    return replace(record, plies=record.plies[-count:]).with_tags(Position=start, FirstMove=25)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [case for case in ENDGAMES if case["in_hand"] <= 2], ids=lambda case: case["board"]
)
def test_proven_leads_agree_with_an_independent_solver(case):
    status, answer = run_json(
        "analyse", "--board", case["board"], "--position", case["position"], "--nodes", 3_000_000
    )
    (value,) = answer["games"][0]["positions"]
    assert (status, value["ply"], value["lead"], value["exact"]) == (0, 0, case["lead"], True)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("nodes", [1, 40, 400, 10**6])
@pytest.mark.parametrize(
    "seeds", [[0], pytest.param(range(1, 6), marks=pytest.mark.slow)], ids=["one", "more"]
)
def test_a_proven_lead_is_true_on_any_budget(board, nodes, seeds):
    for seed in seeds:
        record = last_plies(seed, board, 5)
        positions = list(record.positions())
        values = abandekit.analyse(record, nodes=nodes).positions
        moves = abandekit.analyse(positions[0], nodes=nodes).moves
        assert [value.ply for value in values] == list(range(6)) and values[-1].exact
        assert set(moves) == {move.text for move in positions[0].legal_moves()}
        pairs = [
            *zip(positions, values, strict=True),
            *((positions[0].play(move), value) for move, value in moves.items()),
        ]
        for position, value in pairs:
            assert value.exact or nodes < 10**6
            if value.exact:
                assert value.lead == true_lead(position)
                assert not value.best or value.lead == true_lead(position.play(value.best))


def is_puzzle(position):
    sign, moves = 1 if position.turn == "white" else -1, position.legal_moves()
    winning = [move for move in moves if sign * true_lead(position.play(move)) > 0]
    return len(moves) >= 3 and len(winning) == 1 and not position.play(winning[0]).over


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
def test_the_evaluation_alone_is_near_the_proven_lead(board):
    errors, leads = [], []
    for seed in range(30):
        positions = played_record(seed, board=board).positions()
        position = next(position for position in positions if sum(position.hands) == 2)
        proven = abandekit.analyse(position, nodes=3 * 10**6).positions[0]
        guess = abandekit.analyse(position, nodes=1).positions[0]
        if proven.exact and not guess.exact:
            errors.append(abs(guess.lead - proven.lead))
            leads.append(abs(proven.lead))
    assert len(errors) > 15 and mean(errors) < 2 and mean(errors) < mean(leads) / 2


def test_the_moves_of_a_position_are_looked_up_by_move_or_text():
    position = after("d4")
    moves = abandekit.analyse(position, nodes=100).moves
    for move in position.legal_moves():
        assert move in moves and moves[move] is moves[move.text] is moves.get(move)


@pytest.mark.slow
def test_mistakes_and_puzzles_are_those_that_plain_minimax_finds():
    found = {"mistakes": 0, "puzzles": 0}
    for seed in range(40):
        record = last_plies(seed, "hex", 5)
        analysis = abandekit.analyse(record, nodes=10**6, puzzles=True)
        outcomes = [max(-1, min(1, true_lead(position))) for position in record.positions()]
        changes = [ply for ply in range(1, 6) if outcomes[ply] != outcomes[ply - 1]]
        assert [mistake.ply for mistake in analysis.mistakes if mistake.mark == "??"] == changes
        leads = [*map(true_lead, record.positions())]
        assert all(
            abs(leads[mistake.ply] - leads[mistake.ply - 1]) >= 2
            for mistake in analysis.mistakes
            if mistake.mark == "?"
        )
        for puzzle in analysis.puzzles:
            start, *line = puzzle.positions()
            sign = 1 if start.turn == "white" else -1
            assert [
                move for move in start.legal_moves() if sign * true_lead(start.play(move)) > 0
            ] == puzzle.moves[:1]
            assert {true_lead(position) for position in line} == {true_lead(start)}
            assert line[-1].over and puzzle.tags["Score"] == str(line[-1].score)
            *_, failure = puzzle.with_main_line(1).positions()
            assert (
                failure.over
                and sign * true_lead(failure)
                == sign * true_lead(start.play(puzzle.plies[0].variations[0].plies[0].move))
                <= 0
            )
        shown = {position for puzzle in analysis.puzzles for position in puzzle.positions()}
        assert set(filter(is_puzzle, record.positions())) <= shown
        assert all(
            abandekit.validate(written, strict=True).valid for written in [analysis.record, *analysis.puzzles]
        )
        found = {kind: count + len(getattr(analysis, kind)) for kind, count in found.items()}
    assert min(found.values()) > 2


def test_the_annotated_record_keeps_the_authors_notes_and_can_be_analysed_again(workspace):
    assert run("analyse", "records/article.agn", "--nodes", 300_000, "-o", "a.agn").exit_code == 0
    run("analyse", "records/article.agn", "--nodes", 1, "-o", "hasty.agn")
    run("analyse", "hasty.agn", "--nodes", 300_000, "-o", "b.agn")
    original, noted = (next(abandekit.read(name)) for name in ("records/article.agn", "a.agn"))
    assert Path("a.agn").read_text() == Path("b.agn").read_text() and noted.tags == original.tags
    for before, ply in zip(original.plies, noted.plies, strict=True):
        assert (
            ply.comment.startswith(before.comment)
            and ply.variations[: len(before.variations)] == before.variations
        )
        assert "[%eval" in ply.comment
    assert ["[%proven" in noted.plies[index].comment for index in (0, -1)] == [False, True]
    assert any(ply.mark and ply.variations[-1].comment.startswith("Better:") for ply in noted.plies)


def test_each_game_is_analysed_as_far_as_it_can_be_and_none_is_lost(workspace):
    Path("a.agn").write_text('d4 d5 g1 c3 *\n[Game "Abeo"] e5 *\n[Board "libre"] 0,0 *\n[Board "snub"] d4 *')
    answers = [
        run("analyse", "a.agn", "--nodes", 500, "--format", "json", "--jobs", jobs, "-o", "b.agn")
        for jobs in "12"
    ]
    games = json.loads(answers[0].stdout)["games"]
    assert answers[0].stdout == answers[1].stdout and answers[0].exit_code == 2
    assert [(game["index"], len(game["positions"])) for game in games] == [(1, 3), (2, 0), (3, 0), (4, 2)]
    assert "not Abeo" in answers[0].stderr and "not Abande Libre" in games[2]["error"]
    assert [record.moves for record in abandekit.read("b.agn")] == [
        record.moves for record in abandekit.read("a.agn")
    ]
    assert run("analyze", "a.agn", "--game", 1, "--nodes", 500).exit_code == 1


def test_a_budget_in_nodes_is_kept_and_progress_is_reported():
    calls = []
    analysis = abandekit.analyse(
        one(" ".join(RULEBOOK)), nodes=50_000, progress=lambda *step: calls.append(step)
    )
    assert 34_000 < analysis.nodes < 51_000 and calls == sorted(set(calls)) and len(calls) > 20


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "give either files of games or --position"),
        (["records/annotated.agn", "--position", "d4:B white"], "give either files of games or --position"),
        (["--position", "d4:B white", "--ply", 1], "leave out --game, --ply and --move"),
        (["records/annotated.agn", "--player", "A", "--puzzles"], "do not combine --player with"),
        (["records/annotated.agn", "--ply", 1, "--move", "1."], "give either --ply or --move"),
        (["records/annotated.agn", "--language", "xx"], "must be en, de or it"),
        (["records/annotated.agn", "-o", "-"], "-o must name a file"),
        (["records/winter-cup", "--player", "Club B", "--nodes", 1, "-o", "a.agn"], "no exercises"),
        (["records/annotated.agn", "--seconds", 1, "--nodes", 1], "either --seconds or --nodes"),
        (["records/annotated.agn", "--seconds", "nan"], "above 0"),
        (["records/annotated.agn", "--nodes", 0], "from 1"),
        (["records/annotated.agn", "--nodes", 9, "--puzzles", "-o", "a.agn"], "no puzzle"),
        (["records/annotated.agn", "-o", "a.bmp"], "bmp"),
        (["--position", "a1:B g1:W black"], "band is broken"),
        (["--position", "e5:B white", "--rules", "abeo"], "not Abeo"),
    ],
)
def test_a_wrong_request_is_refused_and_writes_no_file(arguments, reason, workspace):
    result = run("analyse", *arguments)
    assert result.exit_code == 2 and reason in result.stderr and not list(workspace.glob("a.*"))


def test_a_finished_position_has_no_best_move():
    assert abandekit.analyse(after(RULEBOOK), nodes=1).positions == [abandekit.Value(0, 1, True, None)]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_a_long_search_and_leaves_no_file(jobs, tmp_path):
    (tmp_path / "a.agn").write_text(
        f'[Position "{after(RULEBOOK)}"] *\n' + (RECORDS / "rulebook-game.agn").read_text()
    )
    command = [*PROGRAM, "analyse", "a.agn", "--seconds", "9000", "--jobs", jobs, "-o", "b.agn"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert "game 1" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 130 and "Traceback" not in errors
    assert [path.name for path in tmp_path.iterdir()] == ["a.agn"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.agn", "--puzzles"],
        ["a.agn", "--ply", 1],
        ["a.agn", "--player", "A"],
        ["a.agn", "--to", "json"],
        ["a.agn", "records/annotated.agn", "--game", 1],
    ],
)
def test_an_input_file_is_not_replaced_by_less_than_its_games(arguments, workspace):
    Path("a.agn").write_text(text := '[White "A"] d4 d5 *')
    result = run("analyse", *arguments, "--nodes", 9, "-o", "a.agn")
    assert result.exit_code == 2 and "name another file with -o" in result.stderr
    assert Path("a.agn").read_text() == text


def test_saving_in_place_changes_only_the_analysed_game(workspace):
    others = "% mine\nC3 ? *\n\n"
    Path("a.agn").write_text(f"{others}d4 ?  d5 *\n")
    assert run("analyse", "a.agn", "--game", 2, "--nodes", 9, "-o", "a.agn").exit_code == 1
    assert Path("a.agn").read_text().startswith(others + "{[%eval") and not list(workspace.glob("*.bak"))


def test_a_proof_is_not_shown_once_the_moves_before_it_have_changed(workspace):
    noted = abandekit.analyse(one(" ".join(RULEBOOK)), nodes=10_000).record
    for record, is_shown in ((noted, True), (noted.with_move(50, "a4"), False)):
        abandekit.render(record, "a.svg", ply=51)
        assert ("proven" in Path("a.svg").read_text()) == is_shown


def test_the_report_gives_each_mistake_in_one_line_and_explains_the_sign_once():
    game = " ".join(RULEBOOK) + " 1-0\n\n"
    text = run("analyse", "-", "--nodes", 300_000, "--jobs", 1, "--language", "de", stdin=game * 2).stdout
    estimated = "6... c5? (0.0 → +2.8, estimated). Better: 6... d4-e3 7. b4-c4 f3 8. e5 b4."
    assert text.count(f"  {estimated} A likely mistake, searched 6 plies deep.\n") == 2
    assert text.count("  23... f3? (+1 → +3, proven). Better: 23... b3 24. c1 pass 25. b2 c3-b2.\n") == 2
    assert text.count("+ means White is ahead") == 1


def test_the_last_position_of_an_unfinished_game_is_evaluated():
    text = run("analyse", "-", "--nodes", 500_000, stdin=" ".join(RULEBOOK[:46])).stdout
    assert "Black is to move in the last position. Evaluation: a proven win for White by 1." in text
    assert "The best move is b3." in text


def test_a_persons_comment_after_a_computed_line_stays():
    record = played_record(3, greed=0)
    first = abandekit.analyse(record, nodes=20_000)
    index, plies = first.mistakes[0].ply - 1, list(first.record.plies)
    (better,) = plies[index].variations
    plies[index] = replace(plies[index], variations=(replace(better, comment_after="So then [%eval 99]"),))
    # No mistake is found at the last pass, so the next analysis removes this line.
    plies[-1] = replace(
        plies[-1], variations=(abandekit.Variation(("pass",), "Better was [%computed]", "Done."),)
    )
    again = abandekit.analyse(replace(record, plies=tuple(plies)), nodes=20_000).record
    assert again.plies[index].variations == plies[index].variations
    assert not again.plies[-1].variations and "Done." in again.plies[-1].comment


CASES = DATA / "analysis"


def test_an_estimate_is_never_compared_with_a_proof():
    analysis = abandekit.analyse(next(abandekit.read(CASES / "best-move-marked.agn")), nodes=5_000_000)
    assert analysis.mistakes and not any("23. a5?" in mistake.explanation for mistake in analysis.mistakes)
    for mistake in analysis.mistakes:
        assert mistake.before.exact == mistake.after.exact == (mistake.certainty == "proven")


def test_a_proven_loss_in_a_lost_game_is_marked():
    (mistake,) = abandekit.analyse(one(" ".join(RULEBOOK)), nodes=300_000).mistakes[-1:]
    assert (mistake.ply, mistake.mark, mistake.before.lead, mistake.after.lead) == (47, "?", 1, 3)


def test_a_quick_analysis_keeps_proofs_and_their_marks():
    deep = abandekit.analyse(next(abandekit.read(CASES / "short-solution.agn")), nodes=1_500_000)
    first = next(value.ply for value in deep.positions if value.exact)
    quick = abandekit.analyse(deep.record, nodes=100)
    assert quick.record.plies[first:] == deep.record.plies[first:]
    assert "??" in [mistake.mark for mistake in quick.mistakes]
    stored = abandekit.analyse(next(abandekit.read(CASES / "deeper-analysis.agn")), nodes=20_000)
    assert abandekit.dumps(stored.record).count("%proven") == 9


def test_computed_annotations_are_dropped_from_a_corrected_move_on(workspace):
    old = next(abandekit.read(CASES / "stale-analysis.agn"))
    new = abandekit.analyse(one(" ".join(RULEBOOK)), nodes=300_000).record.with_move(34, "e1")
    for record in (old, new):
        abandekit.render(record, "a.md")
        before, after_it = Path("a.md").read_text(encoding="utf-8").split("17. e1")
        assert before.count("\\[") > 30 and "\\[" not in after_it and "Better" not in after_it
        assert abandekit.validate(record.with_tags(Result=None, Score=None)).valid


def test_a_puzzle_that_occurs_in_two_games_is_written_once(workspace):
    run("analyse", CASES / "same-puzzle-twice.agn", "--nodes", 500_000, "--puzzles", "-o", "a.agn")
    assert [puzzle.tags["Difficulty"] for puzzle in abandekit.read("a.agn")] == ["easy"]


def test_a_ply_a_move_and_a_position_string_give_the_same_report(workspace):
    ways = [["records/rulebook-game.agn", "--ply", 16], ["records/rulebook-game.agn", "--move", "8."]]
    answers = [run("analyse", *way, "--nodes", 9000) for way in [*ways, ["--position", after(RULEBOOK[:16])]]]
    assert len({answer.stdout for answer in answers}) == 1 and "hex board" in answers[-1].stderr
    assert "illegal move comes before" in run("analyse", "records/faulty/wrong-cell.agn", "--ply", 40).stderr


def test_one_players_games_are_summed_up(workspace):
    arguments = "analyse", "records/winter-cup", "--nodes", 200_000, "--jobs", 1, "--player"
    summary = run_json(*arguments, "b", "-o", "exercises.agn")[1]
    exercises = list(abandekit.read("exercises.agn"))
    assert summary["player"] == "Club B" and len(exercises) == len(summary["worst"]) > 1
    assert sum(phase["mistakes"] for phase in summary["phases"]) >= len(exercises)
    for exercise, mistake in zip(exercises, summary["worst"], strict=True):
        assert exercise.tags[next(exercise.positions()).turn.title()] == "Club B"
        assert (
            exercise.moves[0].text == mistake["better"][0] and abandekit.validate(exercise, strict=True).valid
        )
    assert "give the whole name" in run(*arguments, "club").stderr
    assert "the nearest name is Club B" in run(*arguments, "Clbu B").stderr


def test_a_better_line_that_the_author_has_changed_is_kept_but_not_trusted():
    text = abandekit.dumps(abandekit.analyse(one(" ".join(RULEBOOK)), nodes=300_000).record)
    line = re.search(r"(?s)23\.\.\. b3(\s+\{.*?\})([^()]*)\)", text)
    longer = abandekit.analyse(one(text.replace(line[0], f"{line[0][:-1]} pass)")), nodes=300_000).record
    assert [len(variation.plies) for variation in longer.plies[46].variations] == [6]
    wrong = abandekit.analyse(one(text.replace(line[0], f"23... a1{line[1]})")), nodes=100)
    assert "a1" not in [mistake.better[0].text for mistake in wrong.mistakes]

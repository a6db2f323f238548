"""What the page shows of the game that it holds: the verdict, and the board at one ply."""

import io
import re
from collections.abc import Iterable
from typing import Any, Literal

from abandekit.drawing.excerpts import as_main_line, plies_to
from abandekit.drawing.headings import outcome_of
from abandekit.drawing.lines import main_line
from abandekit.drawing.scene import Scene, Style, with_illegal
from abandekit.formats.reading import parse
from abandekit.notation.moves import parse_move
from abandekit.notation.notes import notes_in
from abandekit.notation.tokens import COMMENTS, number_of, tokens_in
from abandekit.pages.board_kit import BoardKit
from abandekit.pages.graph import graph_of
from abandekit.pages.page import fill_template
from abandekit.pages.rendering import render
from abandekit.records.identity import identity_of
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, whole_comment
from abandekit.repair.expectation import may_have_a_slip
from abandekit.rules.numbering import first_slot
from abandekit.rules.replay import advance_in_variation, bitboards_of, variant_in
from abandekit.rules.variants import variant_names, variant_of
from abandekit.storing.writing import write_to
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Message
from abandekit.validation.claims import is_ruled, starting_position
from abandekit.validation.report import Fault, Report, replay, validate


def state_of(record: Record, report: Report) -> Literal["valid", "doubtful", "invalid"]:
    """What a ruling has settled is no longer in doubt."""
    if not report.valid:
        return "invalid"
    if report.problems and not (is_ruled(record) and validate(record, strict=True).valid):
        return "doubtful"
    return "valid"


def _status(record: Record, report: Report, scene: Scene) -> str:
    position = scene.position
    if position.over:
        return f"{scene.state} {position.score}"
    outcome = "" if record.plies else str(outcome_of(record, report))
    return outcome or scene.state


def _check_variation_number(text: str, slot: int) -> None:
    """Refuse a typed variation whose number is not that of the move it would stand in for."""
    tokens = [token for token in tokens_in(text) if token.type not in COMMENTS]
    if len(tokens) < 2 or tokens[0].text != "(" or tokens[1].type != "NUMBER":
        return
    if 2 * (number_of(tokens[1]) or 0) + (1 if tokens[1].resumes else 0) != slot:
        raise AbandekitError(f"this variation begins at {tokens[1].text}, so select that move first")


def read_typed(text: str, shown: Record, at: list[int]) -> Record:
    """Text from the move box as a record. Its first ply stands for the selected move, and has the notes for that."""
    tags = shown.tags
    game, board = variant_names(tags)
    _check_variation_number(text, first_slot(tags) + len(plies_to(shown, tuple(at))) - 1)
    begins_with_notes = re.match(r"\s*(?:[{(;$!=∞±∓⩲⩱+]|-\+|\?[!?])", text)
    records = parse(f"pass {text}" if begins_with_notes else text, "agn", game=game, board=board)
    if len(records) != 1:
        raise AbandekitError("this is not one game's moves; several games can be added on the folder's page")
    (record,) = records
    for problem in record.problems:
        if problem.move is None and problem.code != "move-number":
            raise AbandekitError(problem.message)
    selected = Ply(parse_move("pass", variant_of(tags).rules.dialect), comment=record.comment)
    # The reader states the game and board that it was given, and the page knows those.
    given = {("Game", game), ("Board", board)}
    return Record(
        {name: value for name, value in record.tags.items() if (name, value) not in given},
        record.plies if begins_with_notes else (selected, *record.plies),
    )


def graph_markup(record: Record) -> str:
    """The graph of the leads that the main line's comments give, or '' if they give none."""
    if (
        not any("[%eval" in whole_comment(ply) for ply in record.plies)
        or not (line := main_line(record)).start
    ):
        return ""
    return fill_template("graph.html", "abandekit.workbench", leads=graph_of(line))


def problem_message(problem: Problem, faults: Iterable[Fault] = ()) -> dict[str, Any]:
    """A problem for the page, with the path of its ply. A hint about a tag is left out, as the page has fields."""
    own = (
        fault.path
        for fault in faults
        if (fault.position, fault.move.text) == (problem.position, problem.move)
    )
    is_about_a_tag = isinstance(problem.hint, Message) and "tag" in problem.hint.arguments
    return problem.as_dict() | {"path": next(own, None), "hint": "" if is_about_a_tag else problem.hint}


def judgement(record: Record, at: list[int]) -> dict[str, Any]:
    report = validate(record)
    start = starting_position(record)
    is_usable = not isinstance(start, Problem)
    start = report.position if isinstance(start, Problem) else start
    plies = plies_to(record, tuple(at))
    moves = [ply.move for ply in plies] if is_usable else []
    position, played, is_stopped = advance_in_variation(start, moves)
    notes = notes_in(
        whole_comment(plies[-1]) if plies else record.comment, variant_in(position).board.places, position
    )
    scene = Scene(position, last_move=moves[played - 1] if played else None, notes=notes)
    if is_stopped:
        scene = with_illegal(scene, moves[played], first_slot(record.tags) + played)
    kit = BoardKit([scene], Style())
    frame = kit.frame(scene)
    ending = report.position
    # Every fault is among the problems, so a game without any is not replayed again.
    faults = replay(start, record.plies)[1] if is_usable and report.problems else []
    # At an illegal move, these are the moves that could stand in its place.
    legal = position.legal_moves() if is_usable and played >= len(moves) - 1 else []
    return {
        "frame": frame,
        "kit": kit.as_dict(),
        "status": _status(record, report, scene),
        "reason": scene.reason,
        "legal": [[move.text, *move.cells] for move in legal],
        "first_slot": first_slot(record.tags),
        "faults": [fault.path for fault in faults],
        "can_be_analysed": is_usable and bitboards_of(variant_in(start)) is not None,
        "graph": graph_markup(record),
        "state": state_of(record, report),
        "problems": [problem_message(problem, faults) for problem in report.problems],
        "pairing_key": identity_of(record).pairing,
        "may_have_a_slip": may_have_a_slip(record, report),
        "ending": {"Result": ending.result, "Score": str(ending.score)} if ending.over else None,
    }


def download(record: Record, at: list[int], what: str, format: str) -> bytes:
    """The record in one of its formats, a drawing of the whole game, or the diagram at `at`."""
    stream = io.BytesIO()
    if what == "record":
        write_to(stream, record, format)
    elif what in ("game", "article"):
        render(record, stream, format=format, article=what == "article")
    else:
        is_the_end = at == [len(record.plies) - 1]
        render(record if is_the_end else as_main_line(record, tuple(at)), stream, format=format)
    return stream.getvalue()

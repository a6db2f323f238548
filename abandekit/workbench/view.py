"""Working out what the page shows of the game that is being edited. Everything follows from its `EditorState`."""

from collections.abc import Container
from typing import Any, Literal

from abandekit.drawing.headings import summarise_result
from abandekit.drawing.lines import ReplayLine, ReplayStep
from abandekit.drawing.scene import DiagramStyle
from abandekit.formats.documents.mapping import game_value
from abandekit.notation.comments import editable_text
from abandekit.notation.moves import PASS, parse_move
from abandekit.pages.board_frames import FrameBuilder
from abandekit.pages.graph import lead_graph
from abandekit.pages.move_choices import move_choices
from abandekit.pages.stepping import ply_id
from abandekit.records import tree
from abandekit.records.doubts import has_doubts
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.repair.expectation import may_have_a_slip
from abandekit.rules.numbering import first_slot, number_label
from abandekit.rules.replay import bitboards_of, explain
from abandekit.rules.variants import variant_names, variant_of
from abandekit.validation.claims import is_ruled
from abandekit.validation.report import Report, validate
from abandekit.workbench.entry import EditorState
from abandekit.workbench.regions import region, sentence
from abandekit.workbench.unsaved_lines import as_saved

_EFFECTS = {
    "change": "The move that you enter replaces {move}.",
    "insert": "The moves that you enter are inserted before {move}.",
    "variation": "The move that you enter begins a variation to {move}.",
    "try": "The computer answers each move that you try.",
    "explore": "You try the moves of both sides.",
}
# The codes of the problems that a game has if its scoresheet stops before the end.
_EARLY_STOP = {"unfinished", "score-mismatch"}


def status_of(record: Record, report: Report) -> Literal["valid", "doubtful", "invalid"]:
    """Return the status that the page shows for a game. `report` is the result of validating the game.

    A game is doubtful if it is valid but has warnings, unless an arbiter's ruling covers all those warnings.
    Text outside the game, such as a mail's greeting, is no reason for doubt.
    """
    if not report.valid:
        return "invalid"
    has_warnings = any(problem.code != "ignored-text" for problem in report.problems)
    if has_warnings and not (is_ruled(record) and validate(record, strict=True).valid):
        return "doubtful"
    return "valid"


def view_of(editor: EditorState) -> dict[str, Any]:
    """Return everything that the page shows of the game. `View` in static/types.d.ts describes the result."""
    record, scene = as_saved(editor.record), editor.scene
    report = validate(record)
    variant, ply = variant_of(record.tags), tree.ply_at(editor.record, editor.at)
    kit = FrameBuilder([scene], DiagramStyle())
    frame = kit.frame(scene)
    fields = {name: "" if value == "*" else value for name, value in record.tags.items()}
    fields |= {"variant": " ".join(variant_names(record.tags)), "mark": ply.mark if ply else ""}
    fields["comment"] = editable_text(ply.comment if ply else record.comment)
    slot = first_slot(record.tags) + editor.played
    # The engine can analyse only some variants.
    key = editor.analysis_key if bitboards_of(variant) else ""
    codes = {problem.code for problem in report.problems}
    stops_early = not report.position.over and bool(codes & _EARLY_STOP)
    has_ruling = bool(record.tags.get("Ruling"))
    # Outside "What if?", an unsaved line is waiting for the user to decide what becomes of it.
    has_undecided_lines = record is not editor.record and not editor.trying
    question = {"board": variant.board_name, "position": str(scene.position)}
    return {
        "game": game_value(record),
        "kit": kit.as_dict(),
        "frame": frame,
        "choices": _choices(editor),
        "ply": ply_id(editor.at),
        "fields": fields,
        "state": status_of(record, report),
        "may_have_a_slip": may_have_a_slip(record, report),
        "has_doubts": has_doubts(record),
        "analysis_key": key,
        "question": question if editor.trying and editor.legal and key else None,
        "controls": {
            "selected": bool(ply and (editor.unsaved_line or not editor.trying)),
            "is_trying": bool(editor.trying),
            "is_editing": editor.replaces_selected or has_undecided_lines,
            "has_undecided_lines": has_undecided_lines,
            "in_variation": len(editor.at) > 1,
            "has_pass": not variant.rules.dialect.has_doubles,
            "may_stop_early": stops_early and not has_ruling,
            "may_stand": not (has_ruling or report.valid or codes & {"syntax", "bad-tag"}),
        },
        "regions": {
            "status": region("status", text=_status(editor, report), is_wrong=bool(scene.reason)),
            "advice": region(
                "advice", editor=editor, effect=_effect(editor), hints=_click_help(editor, slot)
            ),
            "decision": _decision_region(editor, has_unsaved_lines=record is not editor.record),
            "prompt": number_label(slot, resuming=True),
            "moves": region("moves", line=editor.line, ply_id=ply_id),
            "graph": graph_region(editor.line),
            # The hint for an early stop says to add a Termination tag, but the page has a button for that.
            # The same goes for the hint about open doubts.
            "problems": problems_region(
                report.problems, editor, {"open-doubts", *(_EARLY_STOP if stops_early else ())}
            ),
        },
    }


def _status(editor: EditorState, report: Report) -> str:
    scene = editor.scene
    if scene.position.over and not scene.reason:
        return f"{scene.state} {scene.position.score}"
    outcome = "" if editor.record.plies else str(summarise_result(editor.record, report))
    return scene.reason or outcome or scene.state


def _choices(editor: EditorState) -> dict[str, Any] | None:
    """Return what can be clicked on the board, as pages/static/move_input.js needs it."""
    if editor.way == "draw":
        return {"moves": {}, "occupied": [], "is_drawing": True}
    return None if editor.is_stopped else move_choices(editor.scene.position)


def _name_of(step: ReplayStep) -> str:
    return f"{number_label(step.slot, resuming=True)} {step.ply.move}".strip()


def _effect(editor: EditorState) -> str:
    """Return a sentence that says what the editing mode does with the next move, or why a move is not saved."""
    if editor.way == "next" and (replaced := _replaceable_move(editor)):
        return f"Not saved yet: the game already has {replaced} here. Choose what to do."
    move = _name_of(editor.steps[editor.at]) if editor.replaces_selected else ""
    is_trying = editor.way == "next" and editor.trying and editor.legal
    return _EFFECTS.get(editor.trying if is_trying else editor.way, "").format(move=move)


def _replaceable_move(editor: EditorState) -> str:
    """Return the name of the game's move in whose place the selected unsaved line begins, or '' if there is none."""
    if editor.trying or not (first := editor.unsaved_line):
        return ""
    replaced = editor.steps[first[:-2]]
    # A line that repeats the game's last move only continues the game.
    return _name_of(replaced) if editor.steps[first].ply.move != replaced.ply.move else ""


def _decision_region(editor: EditorState, has_unsaved_lines: bool) -> str:
    """Return the buttons by which the user keeps or discards an unsaved line."""
    count = len(tree.line_at(editor.record, editor.unsaved_line).plies) if editor.unsaved_line else 0
    move = _replaceable_move(editor)
    return region("decision", editor=editor, has_unsaved_lines=has_unsaved_lines, move=move, count=count)


def _click_help(editor: EditorState, slot: int) -> tuple[str, str]:
    """Return the help for the board: a sentence for before the first click of a move, and one for after it."""
    dialect = variant_of(editor.record.tags).rules.dialect
    if editor.way == "draw":
        return "Click two cells to draw an arrow, or one cell twice to mark it. Repeat that to remove it.", ""
    if editor.is_stopped and editor.at == editor.shown and not editor.trying:
        return (
            "To correct this move, press Change. You can also type the moves after it.",
            "",
        )
    if editor.is_stopped:
        return "The board stops at the illegal move, which is shown in red.", ""
    if editor.offer:
        return f"{explain(editor.scene.position, parse_move(editor.offer, dialect), slot)}.", ""
    if editor.legal in ([], [PASS]) or editor.scene.is_final:
        return "The only move is a pass." if editor.legal == [PASS] else "", ""
    if dialect.has_doubles:
        second = (
            "Click the cell again for one token, a dot for a second token, or a ringed token to convert it."
        )
        return "Click a dot to begin a move. A second click finishes it.", second
    second = "Click a ringed stack to capture it, or click your stack again to cancel."
    if PASS in editor.legal:
        return "Click a ringed stack and then its target to capture, or press Pass.", second
    return "Click a dot to place a piece, or a ringed stack and then its target to capture.", second


def graph_region(line: ReplayLine) -> str:
    """Return the graph of the leads that an analysis has written into the main line's comments, or '' if none."""
    has_leads = line.start and any(step.notes.lead is not None for step in line.steps)
    return region("leads", leads=lead_graph(line)) if has_leads else ""


def problems_region(
    problems: list[Problem], editor: EditorState | None = None, without_hint: Container[str] = ()
) -> str:
    """Return the problems as buttons that select their plies. `without_hint` has codes whose hints are not shown."""
    # A problem has no path, so an illegal move in a variation is identified by its position and its text.
    illegal = [step for step in (editor.steps.values() if editor else ()) if step.scene and step.why_illegal]
    ids = {(step.scene and step.scene.position, step.ply.move.text): ply_id(step.path) for step in illegal}
    listed = []
    for problem in problems:
        in_main_line = f"ply-{problem.ply}" if problem.ply else "last"
        target = ids.get((problem.position, problem.move or ""), in_main_line)
        listed.append((problem, target, "" if problem.code in without_hint else sentence(problem.hint)))
    return region("problems", listed=listed)

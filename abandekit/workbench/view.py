"""Working out what the page shows of the game that is being edited. Everything follows from its `EditorState`."""

from collections.abc import Container
from typing import Any, Literal

from abandekit.drawing.headings import summarise_result
from abandekit.drawing.lines import ReplayLine
from abandekit.drawing.scene import DiagramStyle
from abandekit.formats.agn.writer import line_text
from abandekit.notation.comments import editable_text
from abandekit.notation.moves import PASS, parse_move
from abandekit.pages.board_frames import FrameBuilder
from abandekit.pages.graph import lead_graph
from abandekit.pages.stepping import ply_id
from abandekit.records import tree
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

_EFFECTS = {
    "next": "A new move replaces {move}. The later moves stay.",
    "change": "The move that you enter replaces {move}.",
    "insert": "The moves that you enter are inserted before {move}.",
    "variation": "The move that you enter begins a variation to {move}.",
}
# The codes of the problems that a game has if its scoresheet stops before the end.
_EARLY_STOP = {"unfinished", "score-mismatch"}


def status_of(record: Record, report: Report) -> Literal["valid", "doubtful", "invalid"]:
    """Return the status that the page shows for a game. `report` is the result of validating the game.

    A game is doubtful if it is valid but has warnings, unless an arbiter's ruling covers all those warnings.
    """
    if not report.valid:
        return "invalid"
    if report.problems and not (is_ruled(record) and validate(record, strict=True).valid):
        return "doubtful"
    return "valid"


def view_of(editor: EditorState) -> dict[str, Any]:
    """Return everything that the page shows of the game. `View` in static/types.d.ts describes the result."""
    record, scene, report = editor.record, editor.scene, validate(editor.record)
    variant, ply = variant_of(record.tags), tree.ply_at(record, editor.at)
    kit = FrameBuilder([scene], DiagramStyle())
    frame = kit.frame(scene)
    drawn = kit.as_dict()
    fields = {name: "" if value == "*" else value for name, value in record.tags.items()}
    fields |= {"variant": " ".join(variant_names(record.tags)), "mark": ply.mark if ply else ""}
    fields["comment"] = editable_text(ply.comment if ply else record.comment)
    slot = first_slot(record.tags) + editor.played
    # The engine can analyse only some variants.
    start = editor.line.start if bitboards_of(variant) else None
    codes = {problem.code for problem in report.problems}
    stops_early = not report.position.over and bool(codes & _EARLY_STOP)
    has_ruling = bool(record.tags.get("Ruling"))
    play = (
        repr([str(start.position), variant_names(record.tags), record.moves])
        if start and record.plies
        else ""
    )
    question = {"board": variant.board_name, "position": str(scene.position)}
    return {
        "kit": drawn,
        "frame": frame,
        "targets": region("targets", cells=drawn["cells"], chosen=editor.chosen, **_targets(editor)),
        "ply": ply_id(editor.at),
        "replaced": ply_id(tree.shifted(editor.at, 1)) if editor.way == "next" else "",
        "fields": fields,
        "state": status_of(record, report),
        "may_have_a_slip": may_have_a_slip(record, report),
        "play": play,
        "question": question if editor.is_trying and editor.legal else None,
        "wants_answer": editor.awaits_answer,
        "controls": {
            "can_try": bool(start),
            "selected": bool(ply) and not editor.is_trying,
            "in_variation": len(editor.at) > 1,
            "has_pass": not variant.rules.dialect.has_doubles,
            "may_stop_early": stops_early and not has_ruling,
            "may_stand": not (has_ruling or report.valid or codes & {"syntax", "bad-tag"}),
        },
        "regions": {
            "status": region("status", text=_status(editor, report), is_wrong=bool(scene.reason)),
            "advice": region(
                "advice", editor=editor, effect=_effect(editor), clicks=_click_help(editor, slot)
            ),
            "trial": region("trial", editor=editor, line=line_text(editor.trial, slot - len(editor.trial))),
            "prompt": number_label(slot, resuming=True),
            "moves": region("moves", line=editor.line, ply_id=ply_id),
            "graph": graph_region(editor.line),
            # The hint for an early stop says to add a Termination tag, but the page has a button for that.
            "problems": problems_region(report.problems, editor, _EARLY_STOP if stops_early else ()),
        },
    }


def _status(editor: EditorState, report: Report) -> str:
    scene = editor.scene
    if scene.position.over and not scene.reason:
        return f"{scene.state} {scene.position.score}"
    outcome = "" if editor.record.plies or editor.trial else str(summarise_result(editor.record, report))
    return scene.reason or outcome or scene.state


def _targets(editor: EditorState) -> dict[str, list[str]]:
    """Return the cells where a click begins or completes a legal move. Empty cells get dots, and stacks get rings."""
    cells = {cell for move in editor.legal for cell in move.cells[:1]}
    if editor.way == "draw":
        cells = set()
    elif editor.moves_from(editor.chosen):
        cells = set(editor.moves_from(editor.chosen))
    stacks = editor.scene.position.stacks
    return {"dots": sorted(cells - set(stacks)), "rings": sorted(cells & set(stacks))}


def _effect(editor: EditorState) -> str:
    """Return a sentence that says how the next move entered affects the game's existing moves."""
    step = editor.steps.get(editor.at if editor.replaces_selected else tree.shifted(editor.at, 1))
    if editor.way == "try":
        return "The computer answers each move that you try."
    if editor.way == "explore":
        return "You try the moves of both sides."
    if not step or editor.way == "draw":
        return ""
    return _EFFECTS[editor.way].format(
        move=f"{number_label(step.slot, resuming=True)} {step.ply.move}".strip()
    )


def _click_help(editor: EditorState, slot: int) -> str:
    """Return a sentence that says what a click on the board will do, or why the last click entered no move."""
    dialect = variant_of(editor.record.tags).rules.dialect
    if editor.way == "draw":
        return "Click two cells to draw an arrow, or one cell twice to mark it. Repeat that to remove the drawing."
    if editor.is_stopped and editor.is_trying:
        return "The board stops at the illegal move, shown in red. Step back to before that move."
    if editor.is_stopped:
        return "The board stops at the illegal move, shown in red. Select and correct it, or type the remaining moves."
    if editor.offer:
        return f"{explain(editor.scene.position, parse_move(editor.offer, dialect), slot)}."
    cell = editor.chosen
    if editor.moves_from(cell) and dialect.has_doubles:
        return f"Click {cell} again for one token, a dot for a second token, or a ringed token to convert it."
    if editor.moves_from(cell):
        return f"Click a ringed stack to capture it with {cell}, or click {cell} again to cancel."
    if editor.legal in ([], [PASS]):
        return "The only move is a pass." if editor.legal else ""
    if editor.scene.is_final:
        return ""
    if PASS in editor.legal:
        return "Click a ringed stack and then its target to capture, or press Pass."
    if dialect.has_doubles:
        return "Click a dot to begin a move. A second click finishes it."
    return "Click a dot to place a piece, or a ringed stack and then its target to capture."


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

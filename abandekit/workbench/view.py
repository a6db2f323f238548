"""What the page shows of an entry. All of it follows from the entry alone."""

from typing import Any, Literal

from abandekit.drawing.headings import outcome_of
from abandekit.drawing.lines import Line
from abandekit.drawing.scene import Style
from abandekit.formats.agn.writer import line_text
from abandekit.notation.comments import words_of
from abandekit.notation.moves import PASS, parse_move
from abandekit.pages.board_kit import BoardKit
from abandekit.pages.graph import graph_of
from abandekit.pages.stepping import ply_id
from abandekit.records import tree
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.repair.expectation import may_have_a_slip
from abandekit.rules.numbering import first_slot, number_label
from abandekit.rules.replay import bitboards_of, explain
from abandekit.rules.variants import variant_names, variant_of
from abandekit.support.wording import Message
from abandekit.validation.claims import is_ruled
from abandekit.validation.report import Report, validate
from abandekit.workbench.entry import Entry
from abandekit.workbench.regions import region, sentence

_EFFECTS = {
    "next": "A new move replaces {move}; the later ones stay.",
    "change": "The move that you enter replaces {move}.",
    "insert": "The moves that you enter go in before {move}.",
    "variation": "The move that you enter begins a variation to {move}.",
}


def verdict_on(record: Record, report: Report) -> Literal["valid", "doubtful", "invalid"]:
    """The word for a game. What a ruling has settled is no longer in doubt."""
    if not report.valid:
        return "invalid"
    if report.problems and not (is_ruled(record) and validate(record, strict=True).valid):
        return "doubtful"
    return "valid"


def view_of(entry: Entry) -> dict[str, Any]:
    """The `View` of static/types.d.ts."""
    record, scene, report = entry.record, entry.scene, validate(entry.record)
    variant, ply = variant_of(record.tags), tree.ply_at(record, entry.at)
    kit = BoardKit([scene], Style())
    frame = kit.frame(scene)
    drawn = kit.as_dict()
    fields = {name: "" if value == "*" else value for name, value in record.tags.items()}
    fields |= {"variant": " ".join(variant_names(record.tags)), "mark": ply.mark if ply else ""}
    fields["comment"] = words_of(ply.comment if ply else record.comment)
    slot = first_slot(record.tags) + entry.played
    can_be_analysed = entry.line.start and record.plies and bitboards_of(variant)
    codes = {problem.code for problem in report.problems}
    is_open_to_a_ruling = not record.tags.get("Ruling")
    return {
        "kit": drawn,
        "frame": frame,
        "targets": region("targets", cells=drawn["cells"], chosen=entry.chosen, **_targets(entry)),
        "ply": ply_id(entry.at),
        "replaced": ply_id(tree.shifted(entry.at, 1)) if entry.way == "next" else "",
        "fields": fields,
        "state": verdict_on(record, report),
        "may_have_a_slip": may_have_a_slip(record, report),
        # An analysis holds as long as this does.
        "play": repr(
            [entry.line.start and str(entry.line.start.position), variant_names(record.tags), record.moves]
        )
        if can_be_analysed
        else "",
        # The position to think about, and whether its best move is then to be played.
        "question": {"board": variant.board_name, "position": str(scene.position)}
        if entry.is_trying and entry.legal
        else None,
        "wants_answer": entry.awaits_answer,
        "controls": {
            "can_try": bool(entry.line.start and bitboards_of(variant)),
            "selected": bool(ply) and not entry.is_trying,
            "in_variation": len(entry.at) > 1,
            "has_pass": not variant.rules.dialect.has_doubles,
            "may_stop_early": is_open_to_a_ruling
            and not report.position.over
            and bool(codes & {"unfinished", "score-mismatch"}),
            "may_stand": is_open_to_a_ruling and not report.valid and not codes & {"syntax", "bad-tag"},
        },
        "regions": {
            "status": region("status", text=_status(entry, report), is_wrong=bool(scene.reason)),
            "advice": region("advice", entry=entry, effect=_effect(entry), clicks=_clicks(entry, slot)),
            "trial": region("trial", entry=entry, line=line_text(entry.trial, slot - len(entry.trial))),
            "prompt": number_label(slot, resuming=True),
            "moves": region("moves", line=entry.line, ply_id=ply_id),
            "graph": graph_region(entry.line),
            "problems": problems_region(report.problems, entry),
        },
    }


def _status(entry: Entry, report: Report) -> str:
    scene = entry.scene
    if scene.position.over and not scene.reason:
        return f"{scene.state} {scene.position.score}"
    outcome = "" if entry.record.plies or entry.trial else str(outcome_of(entry.record, report))
    return scene.reason or outcome or scene.state


def _targets(entry: Entry) -> dict[str, list[str]]:
    """The cells on which a click goes on with a legal move: empty ones get dots, and stacks rings."""
    cells = {cell for move in entry.legal for cell in move.cells[:1]}
    if entry.way == "draw":
        cells = set()
    elif entry.moves_from(entry.chosen):
        cells = set(entry.moves_from(entry.chosen))
    stacks = entry.scene.position.stacks
    return {"dots": sorted(cells - set(stacks)), "rings": sorted(cells & set(stacks))}


def _effect(entry: Entry) -> str:
    """What a move entered now does to those that are there."""
    step = entry.steps.get(entry.at if entry.replaces_selected else tree.shifted(entry.at, 1))
    if entry.is_trying:
        return (
            "Each move that you try is answered."
            if entry.way == "try"
            else "You try the moves of both sides."
        )
    if not step or entry.way == "draw":
        return ""
    return Message(
        _EFFECTS[entry.way], move=f"{number_label(step.slot, resuming=True)} {step.ply.move}".strip()
    )


def _clicks(entry: Entry, slot: int) -> str:
    """What a click on the board does, or why the last one made no move."""
    dialect = variant_of(entry.record.tags).rules.dialect
    if entry.way == "draw":
        return "Click two cells for an arrow, or one twice for a mark. Draw it again to remove it."
    if entry.is_stopped and entry.is_trying:
        return "The board cannot follow from here. Step back to before the red move."
    if entry.is_stopped:
        return "The board cannot follow from here. Type the rest, or select the red move and correct it."
    if entry.offer:
        return f"{explain(entry.scene.position, parse_move(entry.offer, dialect), slot)}."
    if entry.moves_from(entry.chosen):
        code = (
            "Click {cell} again for one token, a dot for a second one, or a ringed token to convert it."
            if dialect.has_doubles
            else "Click a ringed stack to capture it with {cell}, or {cell} again to let go."
        )
        return Message(code, cell=entry.chosen)
    if entry.legal in ([], [PASS]):
        return "The only move is a pass." if entry.legal else ""
    if entry.scene.is_final:
        return ""
    if PASS in entry.legal:
        return "Click a ringed stack and then its target to capture, or press Pass."
    if dialect.has_doubles:
        return "Click a dot to begin a move. A second click finishes it."
    return "Click a dot to place a piece, or a ringed stack and then its target to capture."


def graph_region(line: Line) -> str:
    """The graph of the leads that the main line's comments give, or '' if they give none."""
    has_leads = line.start and any(step.notes.lead is not None for step in line.steps)
    return region("leads", leads=graph_of(line)) if has_leads else ""


def problems_region(problems: list[Problem], entry: Entry | None = None) -> str:
    """The problems, each with a way to its ply. A hint about a tag is left out, as the page has fields."""
    illegal = [step for step in (entry.steps.values() if entry else ()) if step.scene and step.why_illegal]
    ids = {(step.scene and step.scene.position, step.ply.move.text): ply_id(step.path) for step in illegal}
    listed = [
        (
            problem,
            ids.get((problem.position, problem.move or ""), f"ply-{problem.ply}" if problem.ply else "last"),
            ""
            if isinstance(problem.hint, Message) and "tag" in problem.hint.arguments
            else sentence(problem.hint),
        )
        for problem in problems
    ]
    return region("problems", listed=listed)

"""Entering and correcting one game: the editor's state, and the actions that change it.

`act(editor, action)` returns a new `EditorState`, and remembers nothing between calls. The page keeps the state and
sends it with each action. `_ACTIONS`, at the end of this module, lists the actions.

A ply is identified by its path in the game's tree (see records/tree.py). A claim is a Result or Score tag.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast, get_args

from abandekit.analysis.annotation import annotate
from abandekit.drawing.lines import ReplayLine, ReplayStep, replay_main_line
from abandekit.drawing.scene import Scene
from abandekit.formats.documents.mapping import game_value
from abandekit.formats.plan import parse_language
from abandekit.notation.comments import with_editable_text, with_shape
from abandekit.notation.moves import Move, parse_move
from abandekit.pages.move_choices import move_choices
from abandekit.pages.stepping import NAVIGATION_ACTIONS, navigation_targets, ply_id
from abandekit.records import tree
from abandekit.records.alignment import corresponding_path
from abandekit.records.computed import has_computed_heading, without_stale_analysis
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation
from abandekit.rules.replay import advance
from abandekit.rules.variants import DEFAULT, is_number, variant_names, variant_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.languages import in_language
from abandekit.validation.claims import starting_position
from abandekit.workbench.messages import Action, EditorPayload, GamePayload, Trying, Way, record_of
from abandekit.workbench.move_box import finished, read_typed
from abandekit.workbench.unsaved_lines import (
    UNSAVED,
    as_saved,
    unsaved_line_at,
    unsaved_lines,
    with_line_kept,
    without_line,
)

_CLAIMS = ("Result", "Score")
# While the user is trying moves, only these actions may change the game that is saved.
_DELIBERATE = ("keep", "promote", "tag", "take", "rescan", "adopt", "annotate")


@dataclass(frozen=True)
class EditorState:
    """A game that is being edited. `at` is the path of the selected ply.

    `way` is the editing mode, which decides what happens to the next move that the user enters. Only the user's
    buttons and keys turn a mode on.

    - `next`: the move follows the selected ply. If the game already continues differently there, the move begins an
      unsaved line (see unsaved_lines.py), and the user decides afterwards what becomes of that line.
    - `change`: the move replaces the selected ply.
    - `insert`: the move is inserted before the selected ply.
    - `variation`: the move begins a variation to the selected ply.
    - `draw`: clicks enter no moves. They draw arrows and marks on the board.

    `trying` is `try` in "What if?", where the engine answers each move, and `explore` in "Try both sides". While it is
    set, every new move goes into an unsaved line, and only unsaved lines can be edited.
    """

    record: Record
    at: PlyPath = tree.START
    way: Way = "next"
    trying: Trying = ""
    # The names of the claims that the user has typed in. These claims are never changed automatically.
    given: tuple[str, ...] = ()
    # Whether the user has just tried a move that the engine should answer.
    awaits_answer: bool = False
    # An illegal move that was clicked. It is entered only if the user confirms that the scoresheet has it.
    offer: str = ""
    # The state before the user began to type. After each key, all the typed text is applied to that state.
    before_typing: "EditorState | None" = None
    # A message about the last action, such as "d4 is deleted."
    feedback: str = ""
    # The part of the typed text that the last action could not enter, and what is wrong with the text.
    rest: str = ""
    complaint: str = ""

    @cached_property
    def line(self) -> ReplayLine:
        return replay_main_line(self.record)

    @cached_property
    def steps(self) -> dict[PlyPath, ReplayStep]:
        return {step.path: step for step in self.line.all_steps()}

    @property
    def replaces_selected(self) -> bool:
        """Whether the next move entered is played from the position before the selected ply."""
        return self.way in ("change", "insert", "variation")

    @cached_property
    def unsaved_line(self) -> PlyPath | None:
        """The path of the first ply of the unsaved line in which the selected ply is, if it is in such a line."""
        return unsaved_line_at(self.record, self.at)

    @property
    def played(self) -> int:
        """The number of plies that are played before the next move entered."""
        plies = len(tree.plies_to(self.record, self.at))
        return plies - 1 if self.replaces_selected else plies

    @property
    def analysis_key(self) -> str:
        """A text that changes whenever an analysis of the game goes out of date. It is empty if there are no moves."""
        start, record = self.line.start, self.record
        return (
            repr([str(start.position), variant_names(record.tags), record.moves])
            if start and record.plies
            else ""
        )

    def is_illegal(self, path: PlyPath) -> bool:
        return path in self.steps and bool(self.steps[path].why_illegal)

    @cached_property
    def shown(self) -> PlyPath:
        """The path of the ply that the board shows. The board cannot follow a line past an illegal move."""
        path = tree.before(self.at) if self.replaces_selected and not self.is_illegal(self.at) else self.at
        while path != tree.START and not self.steps[path].scene:
            path = tree.before(path)
        return path

    @cached_property
    def scene(self) -> Scene:
        scene = self.line.start if self.shown == tree.START else self.steps[self.shown].scene
        return scene or Scene(variant_of(self.record.tags).start)

    @property
    def is_stopped(self) -> bool:
        """Whether the next move entered has no known position, because of an earlier illegal move or a bad tag."""
        is_correcting = self.shown == self.at and self.replaces_selected
        return not self.line.start or (self.is_illegal(self.shown) and not is_correcting)

    @cached_property
    def legal(self) -> list[Move]:
        return [] if self.is_stopped else self.scene.position.legal_moves()


def editor_of(payload: EditorPayload) -> EditorState:
    """Return the state that the page has sent. Raise AbandekitError if the game lacks the selected ply."""
    record, at = record_of(payload.game), tuple(payload.at)
    earlier = editor_of(payload.before_typing) if payload.before_typing else None
    is_old_trial = payload.way in get_args(Trying)
    way = cast(Way, "next" if is_old_trial else payload.way)
    trying = cast(Trying, payload.way) if is_old_trial else payload.trying
    if at == tree.START and way != "draw":
        way = "next"
    if at != tree.START and not tree.ply_at(record, at):
        raise AbandekitError("the game has no such move")
    offer = payload.chosen or payload.offer
    return EditorState(record, at, way, trying, tuple(payload.given), payload.awaits_answer, offer, earlier)


def editor_value(editor: EditorState) -> dict[str, object]:
    """Return the state as JSON for the page, in the form of an `EditorPayload`."""
    return {
        name: getattr(editor, name) for name in ("at", "way", "trying", "given", "awaits_answer", "offer")
    } | {
        "game": game_value(editor.record),
        "before_typing": editor.before_typing and editor_value(editor.before_typing),
    }


def act(editor: EditorState, action: Action) -> EditorState:
    """Return the state after an action. Raise AbandekitError if the action is not possible."""
    name = choice("an action", action.do, *_ACTIONS)
    if name in ("type", "finish"):
        editor = editor.before_typing or editor
    # An offered move lasts only until the next action.
    offer = editor.offer if name in ("confirm", "click") else ""
    before = replace(editor, offer=offer, before_typing=None, feedback="", rest="", complaint="")
    after = _ACTIONS[name](before, action)
    if before.trying and name not in _DELIBERATE and as_saved(after.record) != as_saved(before.record):
        raise AbandekitError(
            "while you are trying moves, the game itself is not changed; press Back to the game first"
        )
    # The version from the file, and a new reading of the game's photos, are taken exactly as they are.
    if after.record is not before.record and name not in ("adopt", "rescan"):
        after = _without_stale_analysis(before.record, after)
        # A finished game keeps its result when a tag changes, for example if the user tries another board.
        if not (name == "tag" and _final_claims(before.record)):
            after = _with_final_claims(before.record, after)
    return replace(after, before_typing=before) if name == "type" else after


def _without_stale_analysis(earlier: Record, editor: EditorState) -> EditorState:
    """Remove the notes that an analysis has written, from the first changed move onwards."""
    pairs = enumerate(zip(earlier.moves, editor.record.moves, strict=False), 1)
    changed = next((ply for ply, (old, new) in pairs if old != new), None)
    if changed is None or (record := without_stale_analysis(editor.record, changed)) is editor.record:
        return editor
    feedback = f"{editor.feedback} The analysis of the later positions is removed."
    return replace(editor, record=record, at=_nearest_in(record, editor), feedback=feedback.strip())


def _nearest_in(record: Record, editor: EditorState) -> PlyPath:
    """Return the path of the selected ply in another version of the game, or of the last ply before it that is left."""
    path = editor.at
    while (found := corresponding_path(editor.record, record, path)) is None:
        path = tree.before(path)
    return found


def _final_claims(record: Record) -> dict[str, str]:
    """Return the Result and Score on the board at the game's end, or nothing if the moves do not reach the end."""
    start = starting_position(record)
    if isinstance(start, Problem):
        return {}
    end, _, is_stopped = advance(start, record.moves)
    return {"Result": end.result, "Score": str(end.score)} if end.over and not is_stopped else {}


def _with_final_claims(earlier: Record, editor: EditorState) -> EditorState:
    """Update Result and Score after a change of the moves. `earlier` is the record before the change.

    Claims are filled in if none is stated. They are replaced or removed if they agreed with the board before the
    change, unless the user typed them in. A claim that contradicts the board is evidence of a slip, so that claim
    stays, and the other claim is not filled in.
    """
    record = editor.record
    if record.closing:
        return editor
    was, now = _final_claims(earlier), _final_claims(record)
    if was == now:
        return editor
    outdated = []
    if was and record.tags.get("Score") == was["Score"]:
        outdated = [name for name in was if record.tags.get(name) == was[name] and name not in editor.given]
        record = record.with_tags(dict.fromkeys(outdated))
    if all(record.tags.get(name, "") in ("", "*", claim) for name, claim in now.items()):
        record = record.with_tags(now)
    if not outdated:
        return replace(editor, record=record)
    claims = " ".join(was[name] for name in outdated)
    feedback = f"The game no longer ends {claims}, so the result is {'updated' if now else 'removed'}."
    return replace(editor, record=record, feedback=f"{editor.feedback} {feedback}".strip())


def _select(editor: EditorState, path: PlyPath) -> EditorState:
    """Select a ply. This ends a mode that belongs to the ply that was selected before."""
    way = "next" if editor.replaces_selected and path != editor.at else editor.way
    return replace(editor, at=path, way=way, awaits_answer=False)


def _open(editor: EditorState, action: Action) -> EditorState:
    """Select the first illegal move, or else the last move."""
    paths = [(index,) for index in range(len(editor.record.plies))]
    return _select(editor, next(filter(editor.is_illegal, paths), (len(paths) - 1,)))


def _go(editor: EditorState, action: Action) -> EditorState:
    """Select the ply whose id is `action.value`, such as `ply-7`, or take a step such as `back` or `last`."""
    if action.value == "forward" and editor.trying:
        # Stepping forward retraces the moves that were tried here, rather than those of the game.
        tried = [
            step.path
            for step in _continuations(editor, editor.at)
            if unsaved_line_at(editor.record, step.path)
        ]
        if tried:
            return _select(editor, tried[-1])
    if action.value in NAVIGATION_ACTIONS:
        return _select(
            editor, navigation_targets(editor.line, include_unplayed=True)[editor.at][action.value]
        )
    paths = {ply_id(path): path for path in (tree.START, *editor.steps)}
    return _select(editor, paths.get(action.value, editor.at))


def _set_way(editor: EditorState, action: Action) -> EditorState:
    """Turn on an editing mode, or begin to try moves."""
    if action.value in ("try", "explore"):
        trying = replace(editor, way="next", trying=cast(Trying, action.value), awaits_answer=False)
        # An unsaved line needs a move to branch off from.
        return trying if editor.steps else editor
    after = replace(editor, way=cast(Way, choice("a way", action.value, *get_args(Way))), awaits_answer=False)
    return editor if after.replaces_selected and editor.at == tree.START else after


def _with_notes(ply: Ply, notes: Ply) -> Ply:
    """Return `ply` with the mark, comment, variations and glyphs of `notes` added to it."""
    return Ply(
        ply.move,
        notes.mark or ply.mark,
        _joined(ply.comment, notes.comment),
        (*ply.variations, *(line for line in notes.variations if line not in ply.variations)),
        (*ply.glyphs, *(glyph for glyph in notes.glyphs if glyph not in ply.glyphs)),
    )


def _joined(comment: str, more: str) -> str:
    return comment if more in ("", comment) else f"{comment} {more}".strip()


def _enter(editor: EditorState, ply: Ply) -> EditorState:
    """Enter a ply, in the manner that the editing mode `editor.way` prescribes."""
    record, at = editor.record, editor.at
    editor = replace(editor, offer="")
    if editor.way == "insert":
        return replace(editor, record=tree.with_inserted(record, at, ply), at=tree.shifted(at, 1))
    if editor.way == "variation":
        return replace(_with_branch(editor, at, Variation((ply,))), way="next")
    if editor.way == "change":
        return _overwrite(replace(editor, way="next"), at, (ply,))
    if editor.trying and ply.move not in editor.legal:
        return replace(editor, offer=ply.move.text)
    return replace(_follow(editor, ply), awaits_answer=editor.trying == "try" and not editor.awaits_answer)


def _follow(editor: EditorState, ply: Ply) -> EditorState:
    """Enter a ply after the selected ply, without changing any move that the game already has."""
    for step in _continuations(editor, editor.at):
        if step.ply.move == ply.move:
            return _with_selected(replace(editor, at=step.path), partial(_with_notes, notes=ply))
    following, comment = tree.shifted(editor.at, 1), "" if editor.unsaved_line else UNSAVED
    if following in editor.steps:
        return _with_branch(editor, following, Variation((ply,), comment))
    if editor.trying and not editor.unsaved_line and editor.steps:
        # A variation must replace some move, and this line has no next move. So the variation repeats the last move.
        return _with_branch(
            editor, editor.at, Variation((Ply(editor.steps[editor.at].ply.move), ply), comment)
        )
    return replace(editor, record=tree.with_inserted(editor.record, following, ply), at=following)


def _continuations(editor: EditorState, path: PlyPath) -> Iterator[ReplayStep]:
    """Yield every move that the game or a variation plays next after the ply at `path`."""
    if following := editor.steps.get(tree.shifted(path, 1)):
        yield following
        yield from (line.steps[0] for line in following.variations if line.steps)
    elif editor.trying and (last := editor.steps.get(path)):
        repeating = (
            line for line in last.variations if line.steps[1:] and line.steps[0].ply.move == last.ply.move
        )
        yield from (line.steps[1] for line in repeating)


def _with_branch(editor: EditorState, path: PlyPath, line: Variation) -> EditorState:
    """Add `line` as a variation to the ply at `path`, and select the line's last ply."""
    record = tree.with_ply(editor.record, path, lambda ply: replace(ply, variations=(*ply.variations, line)))
    number = len(editor.steps[path].variations)
    return replace(editor, record=record, at=(*path, number, len(line.plies) - 1))


def _overwrite(editor: EditorState, path: PlyPath, plies: tuple[Ply, ...]) -> EditorState:
    """Replace as many moves as there are `plies`, beginning at `path`. All notes and all later moves stay."""
    line, start, end = tree.line_at(editor.record, path), path[-1], path[-1] + len(plies)
    old = line.plies[start:end]
    new = [_with_notes(replace(was, move=now.move), now) for was, now in zip(old, plies, strict=False)]
    line = replace(line, plies=(*line.plies[:start], *new, *plies[len(old) :], *line.plies[end:]))
    was, now = (" ".join(ply.move.text for ply in moves) for moves in (old, plies))
    record, at = tree.with_line(editor.record, path, line), tree.shifted(path, len(plies) - 1)
    return replace(
        editor, record=record, at=at, feedback=f"{was} is replaced by {now}." if was != now else ""
    )


def _decide(editor: EditorState, action: Action) -> EditorState:
    """Put the selected unsaved line into the game.

    `action.value` says how: as a `variation`, before the game's moves (`insert`), or in their place (`change`).
    """
    if not (first := editor.unsaved_line):
        return editor
    if action.value not in ("insert", "change"):
        return replace(
            editor, record=with_line_kept(editor.record, first), feedback="The variation is saved."
        )
    # If the unsaved line has branches, the branch that the board shows is meant.
    end = (*editor.at[:-1], len(tree.line_at(editor.record, editor.at).plies) - 1)
    path, earlier = first[:-2], len(tree.plies_to(editor.record, first)) - 1
    plies = tree.plies_to(editor.record, end)[earlier:]
    record = without_line(editor.record, first)
    if action.value == "change":
        return _overwrite(replace(editor, record=record), path, plies)
    for ply in reversed(plies):
        record = tree.with_inserted(record, path, ply)
    return replace(editor, record=record, at=tree.shifted(path, len(plies) - 1))


def _discard(editor: EditorState, action: Action) -> EditorState:
    """Remove the selected unsaved line. If none is selected, or to stop trying moves, remove all unsaved lines."""
    first = editor.unsaved_line
    record = without_line(editor.record, first) if first and not editor.trying else as_saved(editor.record)
    left = replace(editor, at=tree.before(first)) if first else editor
    return EditorState(record, _nearest_in(record, left), given=editor.given)


def _parsed(editor: EditorState, text: str) -> Move:
    return parse_move(text, variant_of(editor.record.tags).rules.dialect)


def _play(editor: EditorState, action: Action) -> EditorState:
    """Enter the move `action.value`, which comes from the board, a button or the engine. `?` is an unreadable move."""
    move = _parsed(editor, action.value)
    if move.text == "?" or move in editor.legal:
        return _enter(editor, Ply(move))
    return replace(editor, offer=move.text)


def _confirm(editor: EditorState, action: Action) -> EditorState:
    return _enter(editor, Ply(_parsed(editor, editor.offer))) if editor.offer else editor


def _click(editor: EditorState, action: Action) -> EditorState:
    """Replay a click on the cell `action.name` from a draft of release 0.5.0. `offer` is then the first click."""
    moves, cell = move_choices(editor.scene.position)["moves"], action.name
    move = moves.get(editor.offer, {}).get(cell) or (cell if list(moves.get(cell, ())) == [cell] else None)
    return _enter(editor, Ply(_parsed(editor, move))) if move else replace(editor, offer=cell)


def _with_selected(editor: EditorState, change: Callable[[Ply], Ply]) -> EditorState:
    return replace(editor, record=tree.with_ply(editor.record, editor.at, change))


def _with_comment(editor: EditorState, change: Callable[[str], str]) -> EditorState:
    """Apply `change` to the selected ply's comment or, at the start of the game, to the game's opening comment."""
    if editor.at == tree.START:
        return replace(editor, record=editor.record.with_comment(0, change(editor.record.comment)))
    return _with_selected(editor, lambda ply: replace(ply, comment=change(ply.comment)))


def _comment(editor: EditorState, action: Action) -> EditorState:
    return _with_comment(editor, partial(with_editable_text, words=action.value))


def _mark(editor: EditorState, action: Action) -> EditorState:
    return _with_selected(editor, lambda ply: replace(ply, mark=action.value))


def _draw(editor: EditorState, action: Action) -> EditorState:
    """Draw or remove the arrow `action.value`, such as `d4->e4`, in the colour `action.name`. `d4->d4` is a mark."""
    start, _, end = action.value.partition("->")
    cells, colour = (
        variant_of(editor.record.tags).board.places,
        choice("a colour", action.name, *"grby").upper(),
    )
    return _with_comment(editor, lambda comment: with_shape(comment, start, end, colour, cells))


def _type(editor: EditorState, action: Action) -> EditorState:
    """Enter the text `action.value`, which is everything that was typed since the last action of another kind.

    The action `type` is sent after each key. The action `finish` is sent when the typing ends.
    """
    text = finished(action.value) if action.do == "finish" else action.value
    typed = read_typed(text, editor.record, editor.played, len(editor.at) > 1 or editor.way == "variation")
    editor = _with_comment(editor, lambda comment: _joined(comment, typed.comment))
    if typed.notes:
        editor = _with_selected(editor, partial(_with_notes, notes=typed.notes))
    for name, value in typed.tags:
        editor = _with_tag(editor, name, value)
    if "Result" in dict(typed.tags):
        claims = filter(None, map(editor.record.tags.get, (*_CLAIMS, "Termination")))
        editor = replace(editor, feedback=f"The result is {', '.join(claims)}.")
    for ply in typed.plies:
        editor = editor if editor.offer else _enter(editor, ply)
    return replace(editor, rest=action.value[typed.length :], complaint=typed.complaint)


def variant_tags(tags: dict[str, str], game: str, board: str) -> dict[str, str | None]:
    """Return the changes to `tags` that select this game and board. None as a value removes a tag.

    Spreadsheets often use the Game or Board column for a number, as in `[Board "3"]` for the third table. If that
    tag is needed for the variant's name, the number moves to `GameNumber` or `BoardNumber`.
    """
    changes: dict[str, str | None] = {}
    for name, value, usual in (("Game", game, DEFAULT.rules.name), ("Board", board, DEFAULT.board_name)):
        has_number = is_number(tags.get(name, ""))
        if value != usual:
            changes |= {name: value} | ({f"{name}Number": tags[name]} if has_number else {})
        elif not has_number:
            changes[name] = None
    return changes


def _with_tag(editor: EditorState, name: str, value: str) -> EditorState:
    """Set a tag, or remove it if `value` is empty. The name `variant` takes a value such as `Abande hex`."""
    changes = {name: value.strip() or None}
    if name == "variant":
        game, _, board = value.partition(" ")
        changes = variant_tags(editor.record.tags, game, board)
    record = editor.record.with_tags(changes)
    if variant_of(record.tags) is not variant_of(editor.record.tags):
        # The moves are parsed again, because d5xd4 is a capture in Abande and a conversion in Abeo.
        record = record_of(GamePayload(**game_value(record)))
    given = [claim for claim in _CLAIMS if claim in record.tags and claim in (name, *editor.given)]
    return replace(editor, record=record, given=tuple(given))


def _delete(editor: EditorState, action: Action) -> EditorState:
    """Delete the selected move. The later moves stay."""
    if not (ply := tree.ply_at(editor.record, editor.at)):
        return editor
    feedback = f"{ply.move} is deleted{' with its notes' if ply.comment or ply.variations else ''}."
    record = tree.without_ply(editor.record, editor.at)
    return replace(_select(editor, tree.before(editor.at)), record=record, feedback=feedback)


def _promote(editor: EditorState, action: Action) -> EditorState:
    """Make the selected variation the main line. A heading that an analysis gave the variation is removed."""
    record = with_line_kept(editor.record, editor.unsaved_line) if editor.unsaved_line else editor.record
    if has_computed_heading(line := tree.line_at(record, editor.at)):
        record = tree.with_line(record, editor.at, replace(line, comment=""))
    record, at = tree.with_promoted(record, editor.at)
    return replace(editor, record=record, at=at, way="next")


def _take(editor: EditorState, action: Action) -> EditorState:
    """Replace the game by `action.game`, such as a repaired version, and select the ply with the id `action.value`."""
    record = record_of(action.game) if action.game else editor.record
    return _go(EditorState(record, _nearest_in(record, editor), given=editor.given), action)


def _adopt(editor: EditorState, action: Action) -> EditorState:
    """Replace the game by `action.game`, which is now in its file. The selection, the mode and unsaved lines stay.

    `action.value` is `editing` if the user is in the middle of an edit. If the file has changed the selected ply, or
    removed the place of an unsaved line, AbandekitError is raised, so that saving the edit later finds a conflict.
    """
    old, record = editor.record, record_of(action.game) if action.game else editor.record
    for first in unsaved_lines(old):
        if path := corresponding_path(old, record, first[:-2]):
            record = _with_branch(EditorState(record), path, tree.line_at(old, first)).record
    at = corresponding_path(old, record, editor.at)
    is_same = at is not None and _move_and_comment(old, editor.at) == _move_and_comment(record, at)
    if action.value and not (is_same and len(unsaved_lines(record)) == len(unsaved_lines(old))):
        raise AbandekitError("the move that you are editing was changed in the file")
    feedback = "The game was changed in its file. You now see the new version."
    after = editor if at is not None else _select(editor, tree.START)
    return replace(after, record=record, at=_nearest_in(record, editor), feedback=feedback)


def _move_and_comment(record: Record, path: PlyPath) -> tuple[Move | None, str]:
    ply = tree.ply_at(record, path)
    return (ply.move, ply.comment) if ply else (None, record.comment)


def _annotate(editor: EditorState, action: Action) -> EditorState:
    """Write `action.findings` into the game's notes. The notes that the user has written in the meantime stay."""
    findings = action.findings
    if not findings or findings.key != editor.analysis_key:
        raise AbandekitError("the moves have changed since the analysis; analyse the game again")
    with in_language(parse_language(findings.language)):
        record = annotate(editor.record, findings.positions, findings.mistakes)
    return replace(
        editor, record=record, at=_nearest_in(record, editor), feedback="The analysis is in the notes."
    )


_ACTIONS: dict[str, Callable[[EditorState, Action], EditorState]] = {
    "show": lambda editor, action: editor,
    "open": _open,
    "go": _go,
    "way": _set_way,
    "play": _play,
    "confirm": _confirm,
    "click": _click,
    "type": _type,
    "finish": _type,
    "tag": lambda editor, action: _with_tag(editor, action.name, action.value),
    "comment": _comment,
    "mark": _mark,
    "draw": _draw,
    "delete": _delete,
    "promote": _promote,
    "keep": _decide,
    "discard": _discard,
    "take": _take,
    "rescan": _take,
    "adopt": _adopt,
    "annotate": _annotate,
}

"""Entering and correcting one game: the editor's state, and the actions that change it.

`act(editor, action)` returns a new `EditorState`, and remembers nothing between calls. The page keeps the state and
sends it with each action. `_ACTIONS`, at the end of this module, lists the actions.

A ply is identified by its path in the game's tree (see records/tree.py). A claim is a Result or Score tag.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast, get_args

from abandekit.drawing.lines import ReplayLine, ReplayStep, replay_main_line
from abandekit.drawing.scene import Scene
from abandekit.formats.documents.mapping import game_value
from abandekit.notation.comments import with_editable_text, with_shape
from abandekit.notation.moves import Move, parse_move
from abandekit.pages.stepping import NAVIGATION_ACTIONS, navigation_targets, ply_id
from abandekit.records import tree
from abandekit.records.computed import has_computed_heading, without_stale_analysis
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation, all_plies
from abandekit.rules.replay import advance
from abandekit.rules.variants import DEFAULT, is_number, variant_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.validation.claims import starting_position
from abandekit.workbench.messages import Action, EditorPayload, GamePayload, Way, record_of
from abandekit.workbench.move_box import Typed, finished, read_typed

_CLAIMS = ("Result", "Score")
_TRYING = ("try", "explore")


@dataclass(frozen=True)
class EditorState:
    """A game that is being edited. `at` is the path of the selected ply.

    `way` is the editing mode, which decides what happens to the next move that the user enters:

    - `next`: the move follows the selected ply, and replaces any move that is already there.
    - `change`: the move replaces the selected ply.
    - `insert`: the move is inserted before the selected ply.
    - `variation`: the move begins a variation to the selected ply.
    - `try`: the move is added to `trial` instead of the game, and the engine answers it ("What if?").
    - `explore`: the move is added to `trial`, and the user moves for both sides.
    - `draw`: clicks enter no moves. They draw arrows and marks on the board.
    """

    record: Record
    at: PlyPath = tree.START
    way: Way = "next"
    # The cell that was clicked first, if the move or arrow needs a second click.
    chosen: str = ""
    # An illegal move that was clicked. It is entered only if the user confirms that the scoresheet has it.
    offer: str = ""
    # The names of the claims that the user has typed in. These claims are never changed automatically.
    given: tuple[str, ...] = ()
    # The legal moves that the user is trying out after the ply that is shown. They are not part of the game.
    trial: tuple[Move, ...] = ()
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

    @property
    def is_trying(self) -> bool:
        return self.way in _TRYING

    @property
    def awaits_answer(self) -> bool:
        return self.way == "try" and len(self.trial) % 2 == 1

    @property
    def played(self) -> int:
        """The number of plies that are played before the next move entered."""
        plies = len(tree.plies_to(self.record, self.at)) + len(self.trial)
        return plies - 1 if self.replaces_selected else plies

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
        scene = scene or Scene(variant_of(self.record.tags).start)
        for move in self.trial:
            scene = Scene(scene.position.play(move), last_move=move)
        return scene

    @property
    def is_stopped(self) -> bool:
        """Whether the next move entered has no known position, because of an earlier illegal move or a bad tag."""
        is_correcting = self.shown == self.at and self.replaces_selected
        return not self.line.start or (self.is_illegal(self.shown) and not is_correcting)

    @cached_property
    def legal(self) -> list[Move]:
        return [] if self.is_stopped else self.scene.position.legal_moves()

    def moves_from(self, cell: str) -> dict[str, Move]:
        """Return the legal moves that begin with a click on `cell`. Each move's key is the cell that completes it."""
        moves = {}
        for move in self.legal:
            if move.cells[:1] == (cell,):
                moves[move.cells[-1]] = move
            elif move.kind == "double" and move.cells[1] == cell:
                moves[move.cells[0]] = move
        return moves


def editor_of(payload: EditorPayload) -> EditorState:
    """Return the state that the page has sent. Raise AbandekitError if the game lacks the selected ply."""
    record, at = record_of(payload.game), tuple(payload.at)
    earlier = editor_of(payload.before_typing) if payload.before_typing else None
    way = payload.way if tree.ply_at(record, at) or payload.way in ("draw", *_TRYING) else "next"
    if len(at) > 1 and at[-1] < 0:
        raise AbandekitError("the game has no such move")
    trial = tuple(parse_move(text, variant_of(record.tags).rules.dialect) for text in payload.trial)
    return EditorState(record, at, way, payload.chosen, payload.offer, tuple(payload.given), trial, earlier)


def editor_value(editor: EditorState) -> dict[str, object]:
    """Return the state as JSON for the page, in the form of an `EditorPayload`."""
    return {name: getattr(editor, name) for name in ("at", "way", "chosen", "offer", "given")} | {
        "game": game_value(editor.record),
        "trial": [*map(str, editor.trial)],
        "before_typing": editor.before_typing and editor_value(editor.before_typing),
    }


def act(editor: EditorState, action: Action) -> EditorState:
    """Return the state after an action. Raise AbandekitError if the action is not possible."""
    name = choice("an action", action.do, *_ACTIONS)
    if name in ("type", "finish"):
        editor = editor.before_typing or editor
    # A first click and an offered move last only until the next action.
    chosen = editor.chosen if name == "click" else ""
    offer = editor.offer if name == "confirm" else ""
    before = EditorState(editor.record, editor.at, editor.way, chosen, offer, editor.given, editor.trial)
    after = _ACTIONS[name](before, action)
    # The version from the file is adopted exactly as it is.
    if after.record is not before.record and name != "adopt":
        after = _without_stale_analysis(before.record, after)
        # The tried moves start from a position that the changed game may no longer reach.
        if after.trial and _start_and_moves(after.record) != _start_and_moves(before.record):
            after = replace(after, trial=())
        # A finished game keeps its result when a tag changes, for example if the user tries another board.
        if not (name == "tag" and _final_claims(before.record)):
            after = _with_final_claims(before.record, after)
    return replace(after, before_typing=before) if name == "type" else after


def _start_and_moves(record: Record) -> tuple[object, ...]:
    return starting_position(record), [ply.move for ply in all_plies(record.plies)]


def _without_stale_analysis(earlier: Record, editor: EditorState) -> EditorState:
    """Remove the notes that an analysis has written, from the first changed move onwards."""
    pairs = enumerate(zip(earlier.moves, editor.record.moves, strict=False), 1)
    changed = next((ply for ply, (old, new) in pairs if old != new), None)
    if changed is None or (record := without_stale_analysis(editor.record, changed)) is editor.record:
        return editor
    feedback = f"{editor.feedback} The analysis of the later positions is removed."
    # The selected ply may have been in one of the removed variations, so the selection moves to the main line.
    return replace(editor, record=record, at=editor.at[:1], feedback=feedback.strip())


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
    """Select a ply. If that ply is illegal, the next move entered replaces it."""
    way: Way = "change" if editor.is_illegal(path) else "next"
    return replace(
        editor, at=path, way=editor.way if editor.way == "draw" or editor.is_trying else way, trial=()
    )


def _open(editor: EditorState, action: Action) -> EditorState:
    """Select the first illegal move, or else the last move.

    If the only illegal move is the last move, the user may just have stopped typing there. The next move entered
    then follows that move instead of replacing it.
    """
    last = len(editor.record.plies) - 1
    illegal = next(((index,) for index in range(last) if editor.is_illegal((index,))), None)
    return _select(editor, illegal) if illegal else replace(editor, at=(last,), way="next")


def _go(editor: EditorState, action: Action) -> EditorState:
    """Select the ply whose id is `action.value`, such as `ply-7`, or take a step such as `back` or `last`."""
    if editor.trial and action.value == "back":
        return _take_back(editor)
    targets = navigation_targets(editor.line, include_unplayed=True)
    if action.value in NAVIGATION_ACTIONS:
        return _select(editor, targets[editor.at][action.value])
    return _select(editor, {ply_id(path): path for path in targets}.get(action.value, editor.at))


def _set_way(editor: EditorState, action: Action) -> EditorState:
    after = replace(editor, way=cast(Way, choice("a way", action.value, *get_args(Way))))
    after = after if after.is_trying else replace(after, trial=())
    return editor if after.replaces_selected and editor.at == tree.START else after


def _take_back(editor: EditorState) -> EditorState:
    """Take back the last move that the user tried, together with the engine's answer to it."""
    has_answer = editor.way == "try" and not editor.awaits_answer
    return replace(editor, trial=editor.trial[: -2 if has_answer else -1])


def _keep_trial(editor: EditorState, action: Action) -> EditorState:
    """Add the tried moves to the game as a variation. At the end of a variation, they continue that variation."""
    kept, moves = replace(editor, trial=(), way="next"), list(editor.trial)
    while moves and (step := kept.steps.get(tree.shifted(kept.at, 1))) and step.ply.move == moves[0]:
        kept, moves = replace(kept, at=step.path), moves[1:]
    if not moves:
        return replace(kept, feedback="The game already contains these moves.")
    following = tree.shifted(kept.at, 1)
    if following in editor.steps:
        kept = replace(kept, at=following, way="variation")
    elif len(kept.at) == 1 and kept.at != tree.START:
        # A variation must replace some move, and the game has no next move. So it repeats the game's last move.
        kept = _enter(replace(kept, way="variation"), Ply(editor.steps[kept.at].ply.move))
    for move in moves:
        kept = _enter(kept, Ply(move))
    return replace(kept, feedback="The moves are now in the game.")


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


def _with_selected(editor: EditorState, change: Callable[[Ply], Ply]) -> EditorState:
    return replace(editor, record=tree.with_ply(editor.record, editor.at, change))


def _enter(editor: EditorState, ply: Ply) -> EditorState:
    """Enter a ply, in the manner that the editing mode `editor.way` prescribes."""
    record, at = editor.record, editor.at
    editor = replace(editor, chosen="", offer="")
    if editor.is_trying:
        if ply.move in editor.legal:
            return replace(editor, trial=(*editor.trial, ply.move))
        return replace(editor, offer=ply.move.text)
    if editor.way == "insert":
        return replace(editor, record=tree.with_inserted(record, at, ply), at=tree.shifted(at, 1))
    plies = tree.line_at(record, at).plies
    if editor.way == "variation":
        editor = _with_selected(
            editor, lambda old: replace(old, variations=(*old.variations, Variation((ply,))))
        )
        return replace(editor, at=(*at, len(plies[at[-1]].variations), 0), way="next")
    path = at if editor.way == "change" else tree.shifted(at, 1)
    if path[-1] == len(plies):
        return replace(editor, record=tree.with_inserted(record, path, ply), at=path, way="next")
    old = plies[path[-1]]
    if old.move != ply.move:
        editor = replace(editor, feedback=f"{old.move} is replaced by {ply.move}.")
    new = _with_notes(replace(old, move=ply.move), ply)
    return replace(editor, record=tree.with_ply(record, path, lambda _: new), at=path, way="next")


def _parsed(editor: EditorState, text: str) -> Move:
    return parse_move(text, variant_of(editor.record.tags).rules.dialect)


def _play(editor: EditorState, action: Action) -> EditorState:
    """Enter the move `action.value`, which comes from a button or from the engine. `?` is an unreadable move."""
    move = _parsed(editor, action.value)
    if move.text == "?" or move in editor.legal:
        return _enter(editor, Ply(move))
    return replace(editor, offer=move.text)


def _confirm(editor: EditorState, action: Action) -> EditorState:
    return _enter(editor, Ply(_parsed(editor, editor.offer))) if editor.offer else editor


def _click(editor: EditorState, action: Action) -> EditorState:
    """Handle a click on the cell `action.name`: enter a move, await a second click, or offer an illegal move."""
    first, cell = editor.chosen, action.name
    if editor.way == "draw":
        return _draw(editor, first, cell, action.value) if first else replace(editor, chosen=cell)
    if move := editor.moves_from(first).get(cell):
        return _enter(editor, Ply(move))
    if first == cell:
        return replace(editor, chosen="")
    moves, is_taken = editor.moves_from(cell), cell in editor.scene.position.stacks
    if list(moves) == [cell]:
        return _enter(editor, Ply(moves[cell]))
    pair = _parsed(editor, f"{first}->{cell}").text if first else ""
    if is_taken:
        return replace(editor, chosen=cell, offer=pair)
    return replace(editor, chosen=cell) if moves else replace(editor, chosen="", offer=pair or cell)


def _with_comment(editor: EditorState, change: Callable[[str], str]) -> EditorState:
    """Apply `change` to the selected ply's comment or, at the start of the game, to the game's opening comment."""
    if editor.at == tree.START:
        return replace(editor, record=editor.record.with_comment(0, change(editor.record.comment)))
    return _with_selected(editor, lambda ply: replace(ply, comment=change(ply.comment)))


def _draw(editor: EditorState, start: str, end: str, colour: str) -> EditorState:
    cells = variant_of(editor.record.tags).board.places
    colour = choice("a colour", colour or "g", *"grby").upper()
    return _with_comment(
        replace(editor, chosen=""), lambda comment: with_shape(comment, start, end, colour, cells)
    )


def _type(editor: EditorState, action: Action) -> EditorState:
    """Enter the text `action.value`, which is everything that was typed since the last action of another kind.

    The action `type` is sent after each key. The action `finish` is sent when the typing ends.
    """
    text = finished(action.value) if action.do == "finish" else action.value
    typed = read_typed(text, editor.record, editor.played, len(editor.at) > 1 or editor.way == "variation")
    if editor.is_trying:
        has_notes = typed.comment or typed.notes or any(ply != Ply(ply.move) for ply in typed.plies)
        complaint = typed.complaint
        if has_notes or typed.tags:
            complaint = (
                "notes cannot be added to moves that you are trying; keep the moves as a variation first"
            )
        typed = Typed(typed.length, typed.plies, complaint=complaint)
    editor = _with_comment(editor, lambda comment: _joined(comment, typed.comment))
    if notes := typed.notes:
        editor = _with_selected(editor, lambda ply: _with_notes(ply, notes))
    for name, value in typed.tags:
        editor = _with_tag(editor, name, value)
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
    """Delete the selected move. If `action.value` is `last`, delete the move only if it is the last of its line."""
    if editor.is_trying:
        return _take_back(editor)
    ply, at = tree.ply_at(editor.record, editor.at), editor.at
    if not ply or (action.value == "last" and tree.shifted(at, 1) in editor.steps):
        return editor
    feedback = f"{ply.move} is deleted{' with its notes' if ply.comment or ply.variations else ''}."
    return replace(
        editor, record=tree.without_ply(editor.record, at), at=tree.before(at), way="next", feedback=feedback
    )


def _promote(editor: EditorState, action: Action) -> EditorState:
    """Make the selected variation the main line. A heading that an analysis gave the variation is removed."""
    record, line = editor.record, tree.line_at(editor.record, editor.at)
    if has_computed_heading(line):
        record = tree.with_line(record, editor.at, replace(line, comment=""))
    record, at = tree.with_promoted(record, editor.at)
    return replace(editor, record=record, at=at, way="next")


def _mark(editor: EditorState, action: Action) -> EditorState:
    return _with_selected(editor, lambda ply: replace(ply, mark=action.value))


def _take(editor: EditorState, action: Action) -> EditorState:
    """Replace the game by `action.game`, such as a repaired version, and select the ply with the id `action.value`.

    If there is no such ply, the selection stays at the same place in the main line.
    """
    record = record_of(action.game) if action.game else editor.record
    return _go(EditorState(record, (min(editor.at[0], len(record.plies) - 1),), given=editor.given), action)


_ACTIONS: dict[str, Callable[[EditorState, Action], EditorState]] = {
    "show": lambda editor, action: editor,
    "open": _open,
    "go": _go,
    "way": _set_way,
    "click": _click,
    "play": _play,
    "confirm": _confirm,
    "type": _type,
    "finish": _type,
    "tag": lambda editor, action: _with_tag(editor, action.name, action.value),
    "comment": lambda editor, action: _with_comment(
        editor, lambda comment: with_editable_text(comment, action.value)
    ),
    "mark": _mark,
    "delete": _delete,
    "promote": _promote,
    "keep": _keep_trial,
    "take": _take,
    # Like `take`, but for the version in the file after a conflict. Its claims and analysis are left as they are.
    "adopt": _take,
}

"""Entering and correcting one game: its state, and what each action of the user makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast, get_args

from abandekit.drawing.lines import Line, Step, main_line
from abandekit.drawing.scene import Scene
from abandekit.notation.comments import with_shape, with_words
from abandekit.notation.moves import Move, parse_move
from abandekit.pages.stepping import STEPS, ply_id, step_targets
from abandekit.records import tree
from abandekit.records.computed import has_computed_heading, without_stale_notes
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem
from abandekit.records.record import Ply, Record, Variation, all_plies
from abandekit.rules.replay import advance
from abandekit.rules.variants import DEFAULT, is_number, variant_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.wording import Message
from abandekit.validation.claims import starting_position
from abandekit.workbench.messages import Action, EntryMessage, GameMessage, Way, game_message, record_of
from abandekit.workbench.move_box import Typed, finished, read_typed

_CLAIMS = ("Result", "Score")
_TRYING = ("try", "explore")


@dataclass(frozen=True)
class Entry:
    """A game that is being entered, with the ply that is selected `at`.

    The `way` says what a move entered now does: it follows the selected one, in place of any that is there, or
    changes it, goes in before it, or begins a variation to it. In the way `draw`, clicks draw on the board.
    In the ways `try` and `explore` moves go into the `trial`, not the game, and in the first each is to be answered.
    """

    record: Record
    at: PlyPath = tree.START
    way: Way = "next"
    # The cell of a first click.
    chosen: str = ""
    # An illegal move that was clicked. It goes in only if the user says that the sheet has it.
    offer: str = ""
    # The claims that the user gave, and which therefore do not follow the moves.
    given: tuple[str, ...] = ()
    # Legal moves that follow the ply which is shown.
    trial: tuple[Move, ...] = ()
    # While text is being typed, the entry from which all of it is read again.
    before_typing: "Entry | None" = None
    # These three tell of the last action alone: a message, and the typed text that did not go in, and why.
    said: str = ""
    rest: str = ""
    complaint: str = ""

    @cached_property
    def line(self) -> Line:
        return main_line(self.record)

    @cached_property
    def steps(self) -> dict[PlyPath, Step]:
        return {step.path: step for step in self.line.all_steps()}

    @property
    def replaces_selected(self) -> bool:
        """Whether a move entered now is played from the position before the selected one."""
        return self.way in ("change", "insert", "variation")

    @property
    def is_trying(self) -> bool:
        return self.way in _TRYING

    @property
    def awaits_answer(self) -> bool:
        return self.way == "try" and len(self.trial) % 2 == 1

    @property
    def played(self) -> int:
        """How many plies come before a move entered now."""
        return (
            len(tree.plies_to(self.record, self.at)) + len(self.trial) - (1 if self.replaces_selected else 0)
        )

    def is_illegal(self, path: PlyPath) -> bool:
        return path in self.steps and bool(self.steps[path].why_illegal)

    @cached_property
    def shown(self) -> PlyPath:
        """The ply whose scene the board shows. It cannot go past an illegal one."""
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
        """Whether the position is unknown in which a move entered now would be played."""
        is_mending = self.shown == self.at and self.replaces_selected
        return not self.line.start or (self.is_illegal(self.shown) and not is_mending)

    @cached_property
    def legal(self) -> list[Move]:
        return [] if self.is_stopped else self.scene.position.legal_moves()

    def moves_from(self, cell: str) -> dict[str, Move]:
        """The legal moves that a click on this cell begins, by the cell that completes each."""
        moves = {}
        for move in self.legal:
            if move.cells[:1] == (cell,):
                moves[move.cells[-1]] = move
            elif move.kind == "double" and move.cells[1] == cell:
                moves[move.cells[0]] = move
        return moves


def entry_of(message: EntryMessage) -> Entry:
    record, at = record_of(message.game), tuple(message.at)
    earlier = entry_of(message.before_typing) if message.before_typing else None
    way = message.way if tree.ply_at(record, at) or message.way in ("draw", *_TRYING) else "next"
    if len(at) > 1 and at[-1] < 0:
        raise AbandekitError("the game has no such move")
    trial = tuple(parse_move(text, variant_of(record.tags).rules.dialect) for text in message.trial)
    return Entry(record, at, way, message.chosen, message.offer, tuple(message.given), trial, earlier)


def entry_message(entry: Entry) -> dict[str, object]:
    plain = {name: getattr(entry, name) for name in ("at", "way", "chosen", "offer", "given")}
    earlier = entry.before_typing and entry_message(entry.before_typing)
    return plain | {
        "game": game_message(entry.record),
        "trial": [*map(str, entry.trial)],
        "before_typing": earlier,
    }


def act(entry: Entry, action: Action) -> Entry:
    """The entry after an action. Raises AbandekitError for one that cannot be done."""
    name = choice("an action", action.do, *_ACTIONS)
    if name in ("type", "finish"):
        entry = entry.before_typing or entry
    chosen, offer = entry.chosen if name == "click" else "", entry.offer if name == "confirm" else ""
    entry = Entry(entry.record, entry.at, entry.way, chosen, offer, entry.given, entry.trial)
    after = _ACTIONS[name](entry, action)
    if after.record is not entry.record and name != "adopt":
        after = _without_stale_analysis(entry.record, after)
    # The tried moves follow one position, which a change of the game may have taken away.
    if after.trial and after.record is not entry.record and _play_of(after.record) != _play_of(entry.record):
        after = replace(after, trial=())
    # A look at another board takes no result away, and the version in the file is adopted as it is.
    if name != "adopt" and not (name == "tag" and _ending(entry.record)):
        after = _with_ending(entry.record, after)
    return replace(after, before_typing=entry) if name == "type" else after


def _play_of(record: Record) -> tuple[object, ...]:
    return starting_position(record), [ply.move for ply in all_plies(record.plies)]


def _without_stale_analysis(earlier: Record, entry: Entry) -> Entry:
    """Let an analysis go from the first move that has changed."""
    pairs = enumerate(zip(earlier.moves, entry.record.moves, strict=False), 1)
    changed = next((ply for ply, (old, new) in pairs if old != new), None)
    if changed is None or (record := without_stale_notes(entry.record, changed)) is entry.record:
        return entry
    said = Message("{said} The analysis of the later positions is taken off.", said=entry.said)
    # A line that has gone may have held the selected move.
    return replace(entry, record=record, at=entry.at[:1], said=said.strip())


def _ending(record: Record) -> dict[str, str]:
    """The Result and Score of a game whose moves reach its end."""
    start = starting_position(record)
    if isinstance(start, Problem):
        return {}
    end, _, is_stopped = advance(start, record.moves)
    return {"Result": end.result, "Score": str(end.score)} if end.over and not is_stopped else {}


def _with_ending(earlier: Record, entry: Entry) -> Entry:
    """Let Result and Score follow a change of the moves, if the Score was that of the board or none is stated.

    A claim that the board did not bear out is evidence, and nothing is filled in beside it.
    """
    record = entry.record
    if record is earlier or record.closing:
        return entry
    was, now = _ending(earlier), _ending(record)
    if was == now:
        return entry
    following = []
    if was and record.tags.get("Score") == was["Score"]:
        following = [name for name in was if record.tags.get(name) == was[name] and name not in entry.given]
        record = record.with_tags(dict.fromkeys(following))
    if all(record.tags.get(name, "") in ("", "*", claim) for name, claim in now.items()):
        record = record.with_tags(now)
    if not following:
        return replace(entry, record=record)
    code = (
        "The game no longer ends {claims}, so that is changed."
        if now
        else "The game no longer ends {claims}, so that is taken off."
    )
    said = Message(code, claims=" ".join(was[name] for name in following))
    return replace(entry, record=record, said=f"{entry.said} {said}".strip())


def _select(entry: Entry, path: PlyPath) -> Entry:
    """Go to a ply. At an illegal one, the move entered next corrects it."""
    way: Way = "change" if entry.is_illegal(path) else "next"
    return replace(entry, at=path, way=entry.way if entry.way == "draw" or entry.is_trying else way, trial=())


def _open(entry: Entry, action: Action) -> Entry:
    """Go to the first illegal move, unless entering has merely stopped there, and else to the end."""
    last = len(entry.record.plies) - 1
    fault = next(((index,) for index in range(last) if entry.is_illegal((index,))), None)
    return _select(entry, fault) if fault else replace(entry, at=(last,), way="next")


def _go(entry: Entry, action: Action) -> Entry:
    """Go to the ply with the id `value`, or take the step of that name."""
    if entry.trial and action.value == "back":
        return _take_back(entry)
    targets = step_targets(entry.line, past_faults=True)
    if action.value in STEPS:
        return _select(entry, targets[entry.at][action.value])
    return _select(entry, {ply_id(path): path for path in targets}.get(action.value, entry.at))


def _set_way(entry: Entry, action: Action) -> Entry:
    after = replace(entry, way=cast(Way, choice("a way", action.value, *get_args(Way))))
    after = after if after.is_trying else replace(after, trial=())
    return entry if after.replaces_selected and entry.at == tree.START else after


def _take_back(entry: Entry) -> Entry:
    """Take back the last move that the user tried, with its answer."""
    has_answer = entry.way == "try" and not entry.awaits_answer
    return replace(entry, trial=entry.trial[: -2 if has_answer else -1])


def _keep_trial(entry: Entry, action: Action) -> Entry:
    """Put the tried moves into the game: as a variation or, at the end of a variation, as its further moves."""
    kept, moves = replace(entry, trial=(), way="next"), list(entry.trial)
    while moves and (step := kept.steps.get(tree.shifted(kept.at, 1))) and step.ply.move == moves[0]:
        kept, moves = replace(kept, at=step.path), moves[1:]
    if not moves:
        return replace(kept, said="The game has these moves already.")
    following = tree.shifted(kept.at, 1)
    if following in entry.steps:
        kept = replace(kept, at=following, way="variation")
    elif len(kept.at) == 1 and kept.at != tree.START:
        # The game did not go on, so the variation begins with its last move.
        kept = _enter(replace(kept, way="variation"), Ply(entry.steps[kept.at].ply.move))
    for move in moves:
        kept = _enter(kept, Ply(move))
    return replace(kept, said="The moves are now in the game.")


def _with_notes(ply: Ply, notes: Ply) -> Ply:
    """The ply with those of another's notes that it lacks."""
    return Ply(
        ply.move,
        notes.mark or ply.mark,
        _joined(ply.comment, notes.comment),
        (*ply.variations, *(line for line in notes.variations if line not in ply.variations)),
        (*ply.glyphs, *(glyph for glyph in notes.glyphs if glyph not in ply.glyphs)),
    )


def _joined(comment: str, more: str) -> str:
    return comment if more in ("", comment) else f"{comment} {more}".strip()


def _with_selected(entry: Entry, change: Callable[[Ply], Ply]) -> Entry:
    return replace(entry, record=tree.with_ply(entry.record, entry.at, change))


def _enter(entry: Entry, ply: Ply) -> Entry:
    """Put a ply into the game, in the entry's way."""
    record, at = entry.record, entry.at
    entry = replace(entry, chosen="", offer="")
    if entry.is_trying:
        is_legal = ply.move in entry.legal
        return (
            replace(entry, trial=(*entry.trial, ply.move))
            if is_legal
            else replace(entry, offer=ply.move.text)
        )
    if entry.way == "insert":
        return replace(entry, record=tree.with_inserted(record, at, ply), at=tree.shifted(at, 1))
    plies = tree.line_at(record, at).plies
    if entry.way == "variation":
        entry = _with_selected(
            entry, lambda old: replace(old, variations=(*old.variations, Variation((ply,))))
        )
        return replace(entry, at=(*at, len(plies[at[-1]].variations), 0), way="next")
    path = at if entry.way == "change" else tree.shifted(at, 1)
    if path[-1] == len(plies):
        return replace(entry, record=tree.with_inserted(record, path, ply), at=path, way="next")
    old = plies[path[-1]]
    said = Message("{old} is replaced by {new}.", old=old.move.text, new=ply.move.text)
    record = tree.with_ply(record, path, lambda own: _with_notes(replace(own, move=ply.move), ply))
    return replace(
        entry, record=record, at=path, way="next", said=said if old.move != ply.move else entry.said
    )


def _parsed(entry: Entry, text: str) -> Move:
    return parse_move(text, variant_of(entry.record.tags).rules.dialect)


def _play(entry: Entry, action: Action) -> Entry:
    """Enter the move `value` of a button: a pass, or ? for one that cannot be read."""
    move = _parsed(entry, action.value)
    return (
        _enter(entry, Ply(move))
        if move.text == "?" or move in entry.legal
        else replace(entry, offer=move.text)
    )


def _confirm(entry: Entry, action: Action) -> Entry:
    return _enter(entry, Ply(_parsed(entry, entry.offer))) if entry.offer else entry


def _click(entry: Entry, action: Action) -> Entry:
    """Take a click on the cell `name`. It makes a legal move, chooses a cell, or offers an illegal move."""
    first, cell = entry.chosen, action.name
    if entry.way == "draw":
        return _draw(entry, first, cell, action.value) if first else replace(entry, chosen=cell)
    if move := entry.moves_from(first).get(cell):
        return _enter(entry, Ply(move))
    if first == cell:
        return replace(entry, chosen="")
    moves, is_taken = entry.moves_from(cell), cell in entry.scene.position.stacks
    if list(moves) == [cell]:
        return _enter(entry, Ply(moves[cell]))
    pair = _parsed(entry, f"{first}->{cell}").text if first else ""
    if is_taken:
        return replace(entry, chosen=cell, offer=pair)
    return replace(entry, chosen=cell) if moves else replace(entry, chosen="", offer=pair or cell)


def _with_comment(entry: Entry, change: Callable[[str], str]) -> Entry:
    """The entry with a change to the comment on the selected move, or to the one before the first."""
    if entry.at == tree.START:
        return replace(entry, record=entry.record.with_comment(0, change(entry.record.comment)))
    return _with_selected(entry, lambda ply: replace(ply, comment=change(ply.comment)))


def _draw(entry: Entry, start: str, end: str, colour: str) -> Entry:
    cells = variant_of(entry.record.tags).board.places
    colour = choice("a colour", colour or "g", *"grby").upper()
    return _with_comment(
        replace(entry, chosen=""), lambda comment: with_shape(comment, start, end, colour, cells)
    )


def _type(entry: Entry, action: Action) -> Entry:
    """Enter the text `value`, which is all that was typed since the last other action."""
    text = finished(action.value) if action.do == "finish" else action.value
    typed = read_typed(text, entry.record, entry.played, len(entry.at) > 1 or entry.way == "variation")
    if entry.is_trying:
        has_notes = (
            typed.comment or typed.notes or typed.tags or any(ply != Ply(ply.move) for ply in typed.plies)
        )
        complaint = (
            "notes are not kept while moves are tried; keep the line first" if has_notes else typed.complaint
        )
        typed = Typed(typed.length, typed.plies, complaint=complaint)
    entry = _with_comment(entry, lambda comment: _joined(comment, typed.comment))
    if notes := typed.notes:
        entry = _with_selected(entry, lambda ply: _with_notes(ply, notes))
    for name, value in typed.tags:
        entry = _with_tag(entry, name, value)
    for ply in typed.plies:
        entry = entry if entry.offer else _enter(entry, ply)
    return replace(entry, rest=action.value[typed.length :], complaint=typed.complaint)


def variant_tags(tags: dict[str, str], game: str, board: str) -> dict[str, str | None]:
    """The changes that make tags name this variant. A table's number under Game or Board is kept."""
    changes: dict[str, str | None] = {}
    for name, value, usual in (("Game", game, DEFAULT.rules.name), ("Board", board, DEFAULT.board_name)):
        has_number = is_number(tags.get(name, ""))
        if value != usual:
            changes |= {name: value} | ({f"{name}Number": tags[name]} if has_number else {})
        elif not has_number:
            changes[name] = None
    return changes


def _with_tag(entry: Entry, name: str, value: str) -> Entry:
    game, _, board = value.partition(" ")
    changes = (
        variant_tags(entry.record.tags, game, board) if name == "variant" else {name: value.strip() or None}
    )
    record = entry.record.with_tags(changes)
    if variant_of(record.tags) is not variant_of(entry.record.tags):
        # The moves may mean something else in the other game.
        record = record_of(GameMessage(**game_message(record)))
    given = [claim for claim in _CLAIMS if claim in record.tags and claim in (name, *entry.given)]
    return replace(entry, record=record, given=tuple(given))


def _delete(entry: Entry, action: Action) -> Entry:
    """Delete the selected move. With the `value` last, only if it ends its line."""
    if entry.is_trying:
        return _take_back(entry)
    ply, at = tree.ply_at(entry.record, entry.at), entry.at
    if not ply or (action.value == "last" and tree.shifted(at, 1) in entry.steps):
        return entry
    has_notes = ply.comment or ply.variations
    said = Message(
        "{move} is deleted with its notes." if has_notes else "{move} is deleted.", move=ply.move.text
    )
    return replace(
        entry, record=tree.without_ply(entry.record, at), at=tree.before(at), way="next", said=said
    )


def _promote(entry: Entry, action: Action) -> Entry:
    record, line = entry.record, tree.line_at(entry.record, entry.at)
    if has_computed_heading(line):
        record = tree.with_line(record, entry.at, replace(line, comment=""))
    record, at = tree.with_promoted(record, entry.at)
    return replace(entry, record=record, at=at, way="next")


def _mark(entry: Entry, action: Action) -> Entry:
    return _with_selected(entry, lambda ply: replace(ply, mark=action.value))


def _take(entry: Entry, action: Action) -> Entry:
    """Take another `game` in this one's place, and go to the ply with the id `value`, or as near as can be."""
    record = record_of(action.game) if action.game else entry.record
    return _go(Entry(record, (min(entry.at[0], len(record.plies) - 1),), given=entry.given), action)


_ACTIONS: dict[str, Callable[[Entry, Action], Entry]] = {
    "show": lambda entry, action: entry,
    "open": _open,
    "go": _go,
    "way": _set_way,
    "click": _click,
    "play": _play,
    "confirm": _confirm,
    "type": _type,
    "finish": _type,
    "tag": lambda entry, action: _with_tag(entry, action.name, action.value),
    "comment": lambda entry, action: _with_comment(entry, lambda comment: with_words(comment, action.value)),
    "mark": _mark,
    "delete": _delete,
    "promote": _promote,
    "keep": _keep_trial,
    "take": _take,
    # The same for the version in the file, in which nothing is filled in.
    "adopt": _take,
}

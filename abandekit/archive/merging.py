"""The function `merge`, which turns several games into one game with variations."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from abandekit.archive.annotations import combined_ply, joined_comments
from abandekit.notation.moves import Move
from abandekit.records.record import Ply, Record, Variation, each_record, game_name, players_title
from abandekit.records.tag_values import value_of
from abandekit.rules.variants import start_of, variant_of
from abandekit.storing.writing import dumps
from abandekit.support import limits
from abandekit.support.errors import AbandekitError
from abandekit.validation.report import Report, validate


@dataclass(slots=True)
class _Node:
    """A ply in the tree of all the games. `endings` describes the games that end with this ply."""

    ply: Ply
    next: list["_Node"] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)


def _check(limit: limits.Limit, amount: int) -> None:
    if amount > limit.most:
        raise AbandekitError(f"the merged game would be {limit.refusal()}; merge fewer games")


def _checked_report(record: Record, first: Record) -> Report:
    """Validate a game, and raise AbandekitError if it cannot be merged into the game `first`."""
    report, variant = validate(record), variant_of(record.tags)
    # A director's ruling can make a game valid although it has an illegal move.
    if not report.valid or (report.problems and len(list(record.positions())) <= len(record.plies)):
        problem = "it has an error; run abandekit validate to see the error"
    elif variant != variant_of(first.tags):
        problem = f"it is {variant}, but the first game is {variant_of(first.tags)}"
    elif str(start_of(record.tags)) != str(start_of(first.tags)):
        problem = "it starts from a different position than the first game"
    elif record.plies and _ending(1, record, report) in record.plies[-1].comment.split("\n\n"):
        problem = "it is the result of an earlier merge; merge the original games instead"
    elif record.plies and not first.plies:
        problem = "the first game has no moves, so there is no main line to branch from"
    else:
        return report
    raise AbandekitError(f"{game_name(record)} cannot be merged, because {problem}")


def _ending(number: int, record: Record, report: Report) -> str:
    """Return the comment for the end of a game's line, such as `Game 2: Club A vs Club B, Open, 1-0, 14:13`."""
    event, date, round, score, cause = (
        value_of(record.tags, name) for name in ("Event", "Date", "Round", "Score", "Termination")
    )
    result = "no result" if report.result == "*" else report.result
    facts = [players_title(record), event, f"round {round}" if round[:1].isdigit() else round, date, result]
    facts += [str(report.score) if report.finished else score, cause]
    return f"Game {number}: {', '.join(filter(None, facts))}"


def _line(choices: list[_Node], depth: int) -> tuple[Ply, ...]:
    """Return the line that starts with the first of the `choices`. The other choices become its first variations."""
    _check(limits.DEPTH, depth)
    plies = []
    while choices:
        node, *others = choices
        variations = (*(Variation(_line([other], depth + 1)) for other in others), *node.ply.variations)
        comment = joined_comments(node.ply.comment, *node.endings)
        plies.append(replace(node.ply, comment=comment, variations=variations))
        choices = node.next
    return tuple(plies)


def _depth(plies: tuple[Ply, ...]) -> int:
    return max((1 + _depth(line.plies) for ply in plies for line in ply.variations), default=0)


def merge(records: Record | Iterable[Record]) -> Record:
    """Return one game whose main line is the first game, and whose variations are the other games.

        abandekit.render(abandekit.merge(abandekit.read("games")), "tree.html")

    The merged game has the tags of the first game, and the annotations of all the games. A comment at the end of
    each game's line gives the game's number, players, event, round, date and result.

    Raises:
        AbandekitError: If there is no game, if a game has an error, if the games differ in their rules, board or
            starting position, or if the merged game would exceed 1 MiB or 64 levels of variations.
    """
    first, least_size = None, 0
    root = _Node(Ply(Move("null", ())))
    main_line = [root]
    for number, record in enumerate(each_record(records), 1):
        first = first or record
        ending = _ending(number, record, _checked_report(record, first))
        path = [root]
        for ply in record.plies:
            if node := next((node for node in path[-1].next if node.ply.move == ply.move), None):
                node.ply = combined_ply(node.ply, ply)
            else:
                node = _Node(ply)
                path[-1].next.append(node)
                least_size += len(ply.move.text) + 1
            path.append(node)
        if number == 1:
            main_line = path
        # The comment before a later game's first move is about that game, so it is moved to that game's line.
        path[-1].endings += [ending, record.comment if number > 1 else ""]
        least_size += len(ending)
        _check(limits.GAME, least_size)
    if first is None:
        raise AbandekitError("there is no game to merge")
    last = main_line[-1]
    if last.next:
        # Some games go on after the first game has ended. Their variation starts by repeating its last move.
        main_line[-2].next.append(_Node(Ply(last.ply.move), last.next))
        last.next = []
    plies = _line(root.next, 0)
    _check(limits.DEPTH, _depth(plies))
    merged = Record(dict(first.tags), plies, joined_comments(first.comment, *root.endings))
    _check(limits.GAME, len(dumps(merged).encode(errors="replace")))
    return merged

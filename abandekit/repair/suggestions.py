"""Repairs for a record, from its own sheet or from both players'."""

from collections import defaultdict
from collections.abc import Iterable

from abandekit.record import Record
from abandekit.repair.candidates import repair_record
from abandekit.repair.findings import Repairs
from abandekit.repair.search import LONGEST_SHEET
from abandekit.repair.two_sheets import compare, differences
from abandekit.validation.claims import named_players
from abandekit.validation.report import validate


def suggest_repairs(record: Record, against: Record | None = None) -> Repairs:
    """The likeliest ways to make a game legal and true to its result and score. Nothing is changed or saved.

    Args:
        against: The other player's sheet. It also shows slips that leave the game legal.

    Returns:
        A list of candidates, best first, which is empty if there is nothing to mend or nothing was found.
    """
    if against is None:
        return repair_record(record)
    differing = differences(record.moves[:LONGEST_SHEET], against.moves[:LONGEST_SHEET])
    repairs = compare(record, against)
    if not differing and not repairs.notes and validate(record).valid:
        return Repairs("valid")
    repairs.differences = differing
    return repairs


def _players(sheet: Record) -> tuple[str, ...]:
    return tuple(name.casefold() for name in named_players(sheet).values())


def match_sheets(records: Iterable[Record], others: Iterable[Record]) -> list[Record | None]:
    """For each record, the other sheet of its game, or None if `others` has no single one.

    Sheets are matched by their players, then by their round, and failing that by their order.
    """
    records, others = list(records), list(others)
    if len(records) == len(others) == 1:
        return [others[0]]
    by_players: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    by_round: dict[tuple[tuple[str, ...], str | None], list[Record]] = defaultdict(list)
    for other in others:
        by_players[_players(other)].append(other)
        by_round[_players(other), other.tags.get("Round")].append(other)

    def sheet_of(index: int, record: Record) -> Record | None:
        players = _players(record)
        same = by_players[players]
        if len(same) > 1:
            same = by_round[players, record.tags.get("Round")]
        if len(same) == 1 and players:
            return same[0]
        if len(others) == len(records) and (not players or _players(others[index]) in ((), players)):
            return others[index]
        return None

    return [sheet_of(index, record) for index, record in enumerate(records)]

"""Sorting an event's records into tables. Where a round has pairings, they decide how many games there are."""

from collections import Counter, defaultdict
from dataclasses import replace

from abandekit.records.rounds import Round, number_rounds
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.guessing import records_by_game
from abandekit.tournament.table import Table, table_of

_Pair = frozenset[str]


def _pair_of(record: EventRecord) -> _Pair:
    return frozenset(filter(None, record.identity.players))


def tables_of(records: list[EventRecord], blank_rows_are_pairings: bool) -> list[Table]:
    """The tables, in the order of their first records. A blank row has a round and two players, but no table."""
    rounds = number_rounds(record.round_tag for record in records)
    round_of = {record: rounds[record.round_tag] for record in records}
    pairings = _pairings(round_of, blank_rows_are_pairings)
    games = {pairing: [pairing] for pairing in pairings}
    by_pair: dict[_Pair, list[EventRecord]] = defaultdict(list)
    for pairing in pairings:
        by_pair[_pair_of(pairing)].append(pairing)
    others = []
    for record in (record for record in records if record not in games):
        fitting = [own for own in by_pair[_pair_of(record)] if round_of[record] in (None, round_of[own])]
        if len(fitting) > 1 and not round_of[record]:
            fitting = [own for own in fitting if own.identity.players == record.identity.players]
        if fitting and (round_of[record] or len(fitting) == 1):
            games[max(fitting, key=lambda own: _likeness(own, record))].append(record)
        else:
            others.append(record)
    tables = [table_of(own, pairing, round_of[pairing]) for pairing, own in games.items()]
    unpaired = [
        table_of(own, None, next(filter(None, map(round_of.get, own)), None))
        for own in records_by_game(others)
    ]
    order = {record: index for index, record in enumerate(records)}
    return sorted(
        tables + _without_second_seats(tables, unpaired),
        key=lambda own: min(map(order.__getitem__, own.sources)),
    )


def _likeness(pairing: EventRecord, record: EventRecord) -> tuple[bool, bool]:
    """Among the games of a match, a record goes to the game with its number, or else with its colours."""
    has_its_number = bool(record.round_tag.game) and pairing.identity.round == record.identity.round
    return has_its_number, pairing.identity.players == record.identity.players


def _pairings(round_of: dict[EventRecord, Round | None], blank_rows_are_pairings: bool) -> list[EventRecord]:
    """One record for each game that was paired.

    Two players have several games in a round only if one file lists them, so that a copy in another file adds none.
    """
    rows = [
        record
        for record, round in round_of.items()
        if round
        and record.names_two_players
        and (record.is_list_row or (blank_rows_are_pairings and record.is_blank))
    ]
    rows_in_file = Counter((round_of[row], row.record.origin.file) for row in rows)
    rows.sort(
        key=lambda row: (not row.is_in_round_file, -rows_in_file[round_of[row], row.record.origin.file])
    )
    lists: dict[tuple[Round | None, _Pair], str] = {}
    games: dict[tuple[str, str, str], EventRecord] = {}
    for row in rows:
        file = row.record.origin.file
        if lists.setdefault((round_of[row], _pair_of(row)), file) == file:
            games.setdefault(row.identity.pairing, row)
    return list(games.values())


def _without_second_seats(paired: list[Table], others: list[Table]) -> list[Table]:
    """The other tables, with those marked as unpaired that would give a player another seat in a paired round."""
    seats = {(table.round, name.casefold()) for table in paired for name in table.pair}
    paired_rounds = {table.round for table in paired}
    marked = []
    # A bye that gives points is a seat too, and is older than a game that contradicts it.
    for table in sorted(others, key=lambda own: not (own.kind == "bye" and own.result != "0-0")):
        own_seats = {(table.round, name.casefold()) for name in table.pair}
        if table.round in paired_rounds and own_seats & seats:
            table = replace(table, state="unpaired")
        elif table.kind != "bye" or table.result != "0-0":
            seats |= own_seats
        marked.append(table)
    return marked

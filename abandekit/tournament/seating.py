"""Sorts an event's records into tables, by deciding which records describe the same game.

If a round has pairings, each pairing becomes a table, and the scoresheets of the same players and round join that
table. The remaining records are compared with each other by `guessing.records_by_game`.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from abandekit.records.rounds import Round, number_rounds
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.guessing import records_by_game
from abandekit.tournament.table import Table, make_table

_Pair = frozenset[str]
_RoundByRecord = dict[EventRecord, Round | None]


def _pair_of(record: EventRecord) -> _Pair:
    return frozenset(filter(None, record.identity.players))


def sort_into_tables(records: list[EventRecord], blank_rows_are_pairings: bool) -> list[Table]:
    """Return the tables of these records, in the order in which the records first mention them.

    A pairing normally needs a table number. If `blank_rows_are_pairings` is true, a record that has a round and
    two players but no moves and no result is a pairing even without a table number.
    """
    rounds = number_rounds(record.round_tag for record in records)
    round_of = {record: rounds[record.round_tag] for record in records}
    games = {pairing: [pairing] for pairing in _find_pairings(round_of, blank_rows_are_pairings)}
    by_pair: dict[_Pair, list[EventRecord]] = defaultdict(list)
    for pairing in games:
        by_pair[_pair_of(pairing)].append(pairing)
    without_pairing = []
    for record in (record for record in records if record not in games):
        if match := _matching_pairing(record, by_pair[_pair_of(record)], round_of):
            games[match].append(record)
        else:
            without_pairing.append(record)
    tables = [make_table(game, pairing, round_of[pairing]) for pairing, game in games.items()]
    others = [
        make_table(game, None, next(filter(None, map(round_of.get, game)), None))
        for game in records_by_game(without_pairing)
    ]
    tables += _mark_unpaired(others, tables)
    order = {record: index for index, record in enumerate(records)}
    return sorted(tables, key=lambda table: min(order[source] for source in table.sources))


def _matching_pairing(
    record: EventRecord, pairings: list[EventRecord], round_of: _RoundByRecord
) -> EventRecord | None:
    """Return the pairing to which a record belongs, or None. `pairings` are those of the record's two players."""
    same_colours = [pairing for pairing in pairings if pairing.identity.players == record.identity.players]
    if not round_of[record]:
        # A record without a round is matched only if there is no doubt.
        candidates = pairings if len(pairings) == 1 else same_colours
        return candidates[0] if len(candidates) == 1 else None
    # The players may have several games in the round. A game number such as 3.2 then decides, or else the colours.
    candidates = [pairing for pairing in pairings if round_of[pairing] == round_of[record]]
    game = record.identity.round if record.round_tag.game else None
    return max(candidates, key=lambda row: (row.identity.round == game, row in same_colours), default=None)


def _find_pairings(round_of: _RoundByRecord, blank_rows_are_pairings: bool) -> list[EventRecord]:
    """Return one record for each game that was paired.

    All the pairings of two players in one round are taken from a single file. A copy of the list in a second
    file therefore adds no games. A round file is preferred, and then the file with the most rows for the round.
    """
    rows = [
        record
        for record, round in round_of.items()
        if round
        and record.names_two_players
        and (record.is_list_row or (blank_rows_are_pairings and record.is_blank))
    ]
    file_of = {row: row.record.origin.file for row in rows}
    rows_in_file = Counter((round_of[row], file_of[row]) for row in rows)
    rows.sort(key=lambda row: (not row.is_in_round_file, -rows_in_file[round_of[row], file_of[row]]))
    chosen_files: dict[tuple[Round | None, _Pair], str] = {}
    pairings: dict[tuple[str, str, str], EventRecord] = {}
    for row in rows:
        if chosen_files.setdefault((round_of[row], _pair_of(row)), file_of[row]) == file_of[row]:
            pairings.setdefault(row.identity.pairing, row)
    return list(pairings.values())


def _mark_unpaired(others: list[Table], paired: list[Table]) -> list[Table]:
    """Return the tables `others`, which have no pairing, and mark those that conflict with the `paired` tables.

    A table gets the state `unpaired` if its round has pairings and one of its players is already busy in that round.
    """
    busy = {(table.round, name.casefold()) for table in paired for name in table.pair}
    paired_rounds = {table.round for table in paired}
    marked = []
    # A bye with points also makes its player busy. Such byes go first, because a bye is given before games are played.
    for table in sorted(others, key=lambda table: not (table.kind == "bye" and table.result != "0-0")):
        players = {(table.round, name.casefold()) for name in table.pair}
        if table.round in paired_rounds and players & busy:
            table = replace(table, state="unpaired")
        elif table.kind != "bye" or table.result != "0-0":
            busy |= players
        marked.append(table)
    return marked

"""The public functions of repair: `suggest_repairs` and `match_sheets`.

Each player keeps a scoresheet, so a game can have two records. This module pairs such records and compares them.
The two players seldom make a slip at the same ply, so wherever the scoresheets differ, one of them is usually right.
`candidates` handles a game that has only one scoresheet.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import chain, product

from rapidfuzz.distance import Levenshtein

from abandekit.notation.moves import Move
from abandekit.records.identity import LONGEST_OPENING, Identity, identity_of
from abandekit.records.record import Record, each_record
from abandekit.repair.candidates import rank_candidates, repair_record
from abandekit.repair.expectation import ClaimedEnding, blocking_problem
from abandekit.repair.findings import Difference, Repairs
from abandekit.repair.search import LONGEST_SHEET, Reconstruction, SlipSearch
from abandekit.repair.slips import ANY_SLIP, ONE_MOVE, REPAIRED, Slip, slip_between
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.rules.variants import start_of
from abandekit.validation.claims import is_ruled
from abandekit.validation.report import validate

# While two scoresheets are merged, only this many of the cheapest partial reconstructions are kept.
MOST_MERGED = 256
# A record is compared with at most this many earlier records of the same two players, which keeps the time linear.
MOST_COMPARED = 100
# The cost of both players making a slip at the same ply, on the scale that `slips` explains.
SLIP_ON_BOTH_SHEETS = 8.0


def suggest_repairs(record: Record, against: Record | None = None) -> Repairs:
    """Find the likeliest corrections that make a game legal and consistent with its written score and result.

    This looks for slips, which are mistakes in writing the game down: a wrong cell, a missing move, two swapped moves
    and so on. The written score or result may be the slip too. The record is not changed, and nothing is saved:

        repairs = abandekit.suggest_repairs(record)
        if repairs.status == "found":
            abandekit.save(repairs[0].record)

    Args:
        against: The other player's scoresheet of the same game. Comparing the two also reveals slips that leave the
            game legal. The candidates are always corrections of `record`.

    Returns:
        The candidates, with the likeliest first. The list is empty if the game needs no repair or if no correction
        was found, and its `status` tells these cases apart.
    """
    if against is None:
        return repair_record(record)
    if is_ruled(record) and validate(record).valid:
        return Repairs("valid")
    # It is no difference if the other scoresheet merely stops sooner. Nor is it if this scoresheet stops sooner, but
    # is valid and has a score, as when only the closing passes are missing.
    is_complete = _is_prefix(record, against) and validate(record).valid and record.tags.get("Score")
    differing = []
    if not is_complete and not _is_prefix(against, record):
        differing = find_differences(record.moves[:LONGEST_SHEET], against.moves[:LONGEST_SHEET])
    repairs = _compare(record, against, differing)
    repairs.differences = differing
    return repairs


def _is_prefix(sheet: Record, other: Record) -> bool:
    """Return whether the moves of `other` begin with all the moves of `sheet`."""
    return sheet.moves == other.moves[: len(sheet.plies)]


def match_sheets(records: Iterable[Record], others: Iterable[Record] | None = None) -> list[Record | None]:
    """Find the second scoresheet of each game, for use as the argument `against` of `suggest_repairs`.

        for record, other in zip(records, abandekit.match_sheets(records)):
            repairs = abandekit.suggest_repairs(record, other)

    Args:
        others: The opponents' scoresheets. A record is matched by its players, and also by its round if those players
            met more than once. If that fails and both lists are equally long, records are matched by their position,
            unless they name different players. Without `others`, the function looks among `records` themselves for
            a record with the same two players and mostly the same moves.

    Returns:
        One entry for each record: its second scoresheet, or None if no scoresheet clearly matches.
    """
    records = list(each_record(records))
    if others is None:
        return _second_sheets(records)
    others = list(each_record(others))
    if len(records) == len(others) == 1:
        return [others[0]]
    # Each scoresheet is listed twice: under its players, and under its players together with its round.
    listed: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    for other in others:
        identity = identity_of(other)
        listed[identity.players].append(other)
        listed[identity.pairing].append(other)

    def find_sheet(index: int, ours: Identity) -> Record | None:
        matches = listed[ours.players] if len(listed[ours.players]) < 2 else listed[ours.pairing]
        if len(matches) == 1 and any(ours.players):
            return matches[0]
        if len(others) != len(records):
            return None
        their_players = identity_of(others[index]).players
        name_different_players = any(ours.players) and any(their_players) and ours.players != their_players
        return None if name_different_players else others[index]

    return [find_sheet(index, identity_of(record)) for index, record in enumerate(records)]


def _second_sheets(records: list[Record]) -> list[Record | None]:
    """Return, for each record, another of the records that is a scoresheet of the same game, or None."""
    sheets: list[Record | None] = [None] * len(records)
    identities = [identity_of(record) for record in records]
    by_players: dict[frozenset[str], deque[int]] = defaultdict(lambda: deque(maxlen=MOST_COMPARED))
    for index, identity in enumerate(identities):
        earlier = by_players[frozenset(identity.players)]
        for twin in (other for other in earlier if _is_one_game(identity, identities[other])):
            # If a game has three scoresheets, prefer a partner whose moves differ, because only that can show a slip.
            for this, other in ((index, twin), (twin, index)):
                if (known := sheets[this]) is None or known.moves == records[this].moves:
                    sheets[this] = records[other]
        earlier.append(index)
    return sheets


def _is_one_game(first: Identity, other: Identity) -> bool:
    """Return whether two records of the same two players are scoresheets of one game.

    They must not name different rounds, and must agree in at least two thirds of the shorter record's plies.
    """
    if first.round and other.round and first.round != other.round:
        return False
    shared = min(len(first.moves), len(other.moves))
    is_one_pairing = first.round and all(first.players) and first.pairing == other.pairing
    slips = Levenshtein.distance(first.moves[:shared], other.moves[:shared], score_cutoff=shared // 3)
    # Two different games can share an opening. So unless the round and the colours are the same, both records
    # must be at least as long as an opening.
    return shared >= (1 if is_one_pairing else LONGEST_OPENING) and 3 * slips <= shared


def find_differences(ours: list[Move], theirs: list[Move]) -> list[Difference]:
    """Return the places where the moves of two scoresheets differ, in order.

    Normally each differing ply is one Difference. Two swapped plies count as one Difference, and so do all the plies
    that one scoresheet has after the other scoresheet stops.
    """
    found: list[Difference] = []
    numbers: dict[Move, int] = {}
    sheets = ([numbers.setdefault(move, len(numbers)) for move in moves] for moves in (ours, theirs))
    for edit in Levenshtein.editops(*sheets):
        at, other_at = edit.src_pos, edit.dest_pos
        end = at if edit.tag == "insert" else at + 1
        other_end = other_at if edit.tag == "delete" else other_at + 1
        # A swap appears as two edits that are close together.
        if found and (earlier := found[-1]).at + len(earlier.ours) >= at - 1:
            pair = tuple(ours[earlier.at : earlier.at + 2])
            other_pair = tuple(theirs[earlier.other_at : earlier.other_at + 2])
            if pair == other_pair[::-1] and (end, other_end) == (earlier.at + 2, earlier.other_at + 2):
                found[-1] = earlier._replace(ours=pair, theirs=other_pair)
                continue
        found.append(Difference(at, other_at, tuple(ours[at:end]), tuple(theirs[other_at:other_end])))
    while len(found) > 1 and _are_past_the_end(found[-2], found[-1], len(ours), len(theirs)):
        last = found.pop()
        found[-1] = found[-1]._replace(ours=found[-1].ours + last.ours, theirs=found[-1].theirs + last.theirs)
    return found


def _are_past_the_end(first: Difference, second: Difference, our_length: int, their_length: int) -> bool:
    """Return whether both differences come after the last move of the same scoresheet."""
    return first.at == second.at == our_length or first.other_at == second.other_at == their_length


def _merge(start: Position, ours: list[Move], theirs: list[Move]) -> list[Reconstruction]:
    """Return the legal games that follow one scoresheet or the other at each place where the two differ.

    Following one scoresheet means that the other has a slip there. A reconstruction's cost includes the slips of both
    scoresheets, but its `slips` are only those of our scoresheet.
    """
    partial_games = [(Reconstruction(0, start, [], ()), start)]
    done = 0
    # The final None stands for the moves after the last difference.
    for difference in [*find_differences(ours, theirs), None]:
        shared = ours[done : difference.at if difference else None]
        choices: list[tuple[float, tuple[Move, ...], tuple[Slip, ...]]] = [(0, (), ())]
        if difference:
            index, other_index, our_moves, their_moves = difference
            our_slip = slip_between(ours, index, our_moves, their_moves)
            their_slip = slip_between(theirs, other_index, their_moves, our_moves)
            choices = [(their_slip.cost, our_moves, ()), (our_slip.cost, their_moves, (our_slip,))]
            done = index + len(our_moves)
        extended = []
        for (game, position), (cost, moves, slips) in product(partial_games, choices):
            after, _, is_stopped = advance(position, [*shared, *moves])
            if not is_stopped:
                total, line = game.cost + cost + ONE_MOVE * len(moves), [*game.moves, *shared, *moves]
                extended.append((Reconstruction(total, start, line, game.slips + slips), after))
        partial_games = sorted(extended, key=lambda entry: entry[0].cost)[:MOST_MERGED]
    return [game for game, _ in partial_games]


def _reconstruct(start: Position, moves: list[Move], ours: list[Move], theirs: list[Move]) -> Reconstruction:
    """Return the reconstruction in which `moves` were played. Its cost includes the slips of both scoresheets."""
    our_slips, their_slips = (
        [
            slip_between(sheet, at, written, played)
            for at, _, written, played in find_differences(sheet, moves)
        ]
        for sheet in (ours, theirs)
    )
    cost = sum(ANY_SLIP + slip.cost for slip in our_slips + their_slips) + ONE_MOVE * len(moves)
    return Reconstruction(cost, start, moves, tuple(our_slips))


def _compare(record: Record, other: Record, differing: list[Difference]) -> Repairs:
    """Return the repairs for `record`, using the `other` scoresheet if that can add any evidence."""
    for sheet, name in ((record, "this scoresheet"), (other, "the other scoresheet")):
        if problem := blocking_problem(sheet, validate(sheet)):
            return Repairs("not-in-moves", notes=[f"Correct {name} by hand first: {problem.message}."])
    start = start_of(record.tags)
    if start_of(other.tags) != start:
        note = "The two scoresheets name different games, boards or starting positions."
        return Repairs("not-in-moves", notes=[note])
    if max(len(record.plies), len(other.plies)) > LONGEST_SHEET:
        return Repairs(
            "gave-up", notes=[f"Scoresheets of more than {LONGEST_SHEET} plies cannot be compared."]
        )
    ours, theirs = ClaimedEnding.of(record, start), ClaimedEnding.of(other, start)
    claimed, notes = ours.combined_with(theirs), []
    if claims_differ := len(claimed.scores) > 1 or len(claimed.results) > 1:
        notes.append(f"This scoresheet says {_claims_text(ours)}, and the other says {_claims_text(theirs)}.")
    if not differing and not claims_differ:
        # A second scoresheet that says the same adds nothing to the search.
        return repair_record(record)
    end = advance(start, record.moves).position
    if _differ_by_a_repair(record, other, differing, claims_differ):
        repairs = repair_record(record)
        notes.append(
            "The scoresheets are not compared, because an earlier repair wrote a part in which they differ."
        )
    elif not differing and len(claimed.results) > 1 and not claimed.is_end(end):
        repairs = Repairs("not-in-moves", notes=["The moves do not show who won. Ask the players."])
    else:
        repairs = _repair_from_both(record, other, claimed)
    repairs.notes[:0] = notes
    return repairs


def _differ_by_a_repair(
    record: Record, other: Record, differing: list[Difference], claims_differ: bool
) -> bool:
    """Return whether an earlier repair wrote a move or a claim in which the two scoresheets differ.

    A repair is only a guess, so it must not count as evidence for itself. It is recognised by its comment. The comment
    for a corrected claim is on the last ply, and the comment for a deleted move is on the ply before that move.
    """
    plies = [*record.plies[-1:], *other.plies[-1:]] if claims_differ else []
    for at, other_at, ours, theirs in differing:
        for sheet, index, moves in ((record, at, ours), (other, other_at, theirs)):
            plies += sheet.plies[index : index + len(moves)] if moves else sheet.plies[index - 1 : index]
    return any(REPAIRED in ply.comment for ply in plies)


def _repair_from_both(record: Record, other: Record, claimed: ClaimedEnding) -> Repairs:
    """Merge the two scoresheets. If no merged game ends as claimed, also search each scoresheet for slips."""
    start, ours, theirs = start_of(record.tags), record.moves, other.moves

    def cost_of_end(game: Reconstruction) -> float:
        return claimed.claims_cost(game.end) + claimed.ending_cost(game.end)

    games = _merge(start, ours, theirs)
    # Merging cannot find the true move at a ply where both players made a slip.
    untried_cost = min((game.cost for game in games), default=0) + SLIP_ON_BOTH_SHEETS
    if all(map(cost_of_end, games)):
        searches = [SlipSearch(sheet, start, claimed) for sheet in (record, other)]
        lines = dict.fromkeys(
            tuple(game.moves) for game in chain(games, *(search.run() for search in searches))
        )
        games = [_reconstruct(start, list(moves), ours, theirs) for moves in lines]
        longest = max(map(len, lines), default=0)
        untried_cost = ONE_MOVE * longest + sum(search.untried_cost for search in searches)
    if not games:
        return Repairs("not-found", notes=["No legal game was found that fits the two scoresheets."])
    games = [game._replace(cost=game.cost + cost_of_end(game)) for game in games]
    return rank_candidates(record, claimed, sorted(games, key=lambda game: game.cost), untried_cost)


def _claims_text(claimed: ClaimedEnding) -> str:
    """Return a scoresheet's result and score for a message, such as `1-0 14:13`."""
    return " ".join([*sorted(claimed.results), *map(str, sorted(claimed.scores))]) or "nothing"

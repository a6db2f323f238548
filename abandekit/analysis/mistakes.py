"""Finds the few moves that decided a game.

A move's *loss* is the number of points by which it lowers its player's lead. A move can be marked as a mistake in
two ways. If the leads before and after the move are both proven, the loss is certain. If the lead before the move
is an estimate, a large loss only makes the move a *suspect*. A second search then compares the suspect with the
best move at equal depth, and must confirm the loss.
"""

from math import log2, tanh
from statistics import mean
from typing import NamedTuple

from abandekit.analysis.engine import Deadline, Engine, SearchResult
from abandekit.analysis.findings import Certainty, Mistake, signed_lead, value_of
from abandekit.analysis.values import best_line, pieces_in_hand
from abandekit.formats.agn.writer import line_text
from abandekit.notation.moves import Move
from abandekit.records.computed import BETTER_PLIES, stored_better_line
from abandekit.records.record import Record
from abandekit.rules.numbering import first_slot, numbered
from abandekit.rules.position import Position

_MAX_MISTAKES = 5
# Once a lead exceeds about this many points, its size hardly affects who wins.
_DECISIVE_LEAD = 4
# A proven loss that does not change the game's result is a mistake only if it has at least this many points
# and this importance. `importance_of_loss` defines the importance.
_MIN_PROVEN_LOSS, _MIN_PROVEN_IMPORTANCE = 2, 0.2
# An estimated loss makes a move a suspect if it has at least this many points and this importance.
_MIN_SUSPECTED_LOSS, _MIN_SUSPECTED_IMPORTANCE = 0.6, 0.1
_MAX_SUSPECTS = 8
# The second search must get at least this deep.
_MIN_DEPTH = 5
# The second search averages its last 4 depths, and each of these depths must show 60% of the required loss.
_DEPTHS_AVERAGED, _FRACTION_AT_EACH_DEPTH = 4, 0.6
# A confirmed loss needs this much importance for each point of the required loss. For comparison, losing one point
# in a level game has an importance of 0.25.
_MIN_IMPORTANCE_PER_POINT = 0.18
# A mistake is "clear" if it exceeds the required loss by this many points. Otherwise it is only "likely".
_CLEAR_MARGIN = 0.7
# The opening lasts while the players have at least 25 pieces in hand together. Estimates are least reliable there,
# so the required loss is a point larger.
MIN_IN_HAND_IN_THE_OPENING = 25
_MARGIN_IN_THE_OPENING = 1.0
# The second searches get this fraction of the budget for mistakes, and the better lines get the rest.
_FOR_SECOND_SEARCHES = 0.93


class _Loss(NamedTuple):
    """The search results before and after one move of a game. `move_index` counts the game's moves from 0.

    `before` is seen from the player who makes the move, and `after` from the opponent. `depth` is the depth of the
    second search that confirmed the loss, or 0 if there was no second search.
    """

    move_index: int
    before: SearchResult
    after: SearchResult
    certainty: Certainty = "proven"
    depth: int = 0

    @property
    def points(self) -> float:
        return self.before.lead + self.after.lead

    @property
    def changes_the_result(self) -> bool:
        return self.before.exact and _sign(self.before.lead) != _sign(-self.after.lead)

    @property
    def importance(self) -> float:
        return importance_of_loss(self.before.lead, -self.after.lead)


def importance_of_loss(lead_before: float, lead_after: float) -> float:
    """Return how much a loss matters. Two points lost in a close game matter more than four in a hopeless game."""
    return tanh(lead_before / _DECISIVE_LEAD) - tanh(lead_after / _DECISIVE_LEAD)


def _sign(lead: float) -> int:
    return (lead > 0) - (lead < 0)


def _is_proven_mistake(loss: _Loss) -> bool:
    if not (loss.before.exact and loss.after.exact and loss.before.move):
        return False
    is_large = loss.points >= _MIN_PROVEN_LOSS and loss.importance >= _MIN_PROVEN_IMPORTANCE
    return is_large or loss.changes_the_result


def _is_suspect(loss: _Loss) -> bool:
    is_large = loss.points >= _MIN_SUSPECTED_LOSS and loss.importance >= _MIN_SUSPECTED_IMPORTANCE
    return is_large and not loss.before.exact


def _required_loss(position: Position, nodes: int) -> float:
    """Return the loss that a second search of `nodes` positions must find in order to confirm a mistake.

    A short search has larger errors, so the required loss falls from 2.4 points to 1.3 as the search gets longer.
    """
    margin = _MARGIN_IN_THE_OPENING if pieces_in_hand(position) >= MIN_IN_HAND_IN_THE_OPENING else 0
    return max(1.3, min(2.4, 1.8 - log2(max(1, nodes) / 250_000) / 6)) + margin


def _confirm(
    engine: Engine, position: Position, played: Move, suspect: _Loss, deadline: Deadline
) -> _Loss | None:
    """Run the second search for a suspect. Return the loss that the search finds, or None if the loss is too small."""
    nodes_before = engine.search.nodes
    deepest = engine.compare(position, played, deadline)[-_DEPTHS_AVERAGED:]
    required = _required_loss(position, engine.search.nodes - nodes_before)
    if not deepest or deepest[-1].depth < _MIN_DEPTH:
        return None
    if any(step.best_lead - step.played_lead < _FRACTION_AT_EACH_DEPTH * required for step in deepest):
        return None
    before = SearchResult(mean(step.best_lead for step in deepest), deepest[-1].best, False)
    after = SearchResult(-mean(step.played_lead for step in deepest), None, False)
    loss = _Loss(suspect.move_index, before, after, "likely", deepest[-1].depth)
    if loss.points < required or loss.importance < _MIN_IMPORTANCE_PER_POINT * required:
        return None
    # A proven lead after the move can show that the move was no mistake. It is never used to mark the move, because
    # the lead before the move is only an estimate.
    if suspect.after.exact and before.lead + suspect.after.lead < required:
        return None
    return loss._replace(certainty="clear") if loss.points >= required + _CLEAR_MARGIN else loss


def _confirmed_suspects(
    engine: Engine, positions: list[Position], moves: list[Move], losses: list[_Loss], deadline: Deadline
) -> list[_Loss]:
    suspects = sorted(filter(_is_suspect, losses), key=lambda loss: -loss.importance)[:_MAX_SUSPECTS]
    confirmed = []
    for done, suspect in enumerate(suspects):
        index, share = suspect.move_index, engine.share(1 / (len(suspects) - done), deadline)
        if loss := _confirm(engine, positions[index], moves[index], suspect, share):
            confirmed.append(loss)
    return confirmed


def _most_important(losses: list[_Loss]) -> list[_Loss]:
    """Return the losses to report, in the order of the game.

    The last move that changed the result decided the game, so it is always included. The other moves that changed
    the result are chosen next, and then the remaining moves by their importance.
    """
    decisive = max((loss.move_index for loss in losses if loss.changes_the_result), default=None)
    ranked = sorted(
        losses, key=lambda loss: (loss.move_index == decisive, loss.changes_the_result, loss.importance)
    )
    return sorted(ranked[-_MAX_MISTAKES:], key=lambda loss: loss.move_index)


def _mistake(record: Record, positions: list[Position], loss: _Loss, better: list[Move]) -> Mistake:
    index, slot = loss.move_index, first_slot(record.tags) + loss.move_index
    before = value_of(index, positions[index], loss.before)
    after = value_of(index + 1, positions[index + 1], loss.after)
    mark = "??" if loss.changes_the_result else "?"
    move = numbered(slot, f"{record.moves[index]}{mark}")
    leads = f"{signed_lead(before)} → {signed_lead(after)}, {'proven' if before.exact else 'estimated'}"
    explanation = f"{move} ({leads}). Better: {line_text(better, slot)}."
    if loss.depth:
        explanation += f" A {loss.certainty} mistake, searched {loss.depth} plies deep."
    return Mistake(index + 1, mark, before, after, tuple(better), explanation, loss.certainty)


def find_mistakes(
    engine: Engine, record: Record, positions: list[Position], results: list[SearchResult], deadline: Deadline
) -> list[Mistake]:
    """Return up to five mistakes, in the order of the game.

    `results` has the search result for each position, and is changed in place. The estimates before and after each
    mistake are replaced by the estimates of the second search, so that they agree with the mistake's explanation.
    """
    losses = [_Loss(index, results[index], results[index + 1]) for index in range(len(results) - 1)]
    for_second_searches = engine.share(_FOR_SECOND_SEARCHES, deadline)
    confirmed = _confirmed_suspects(engine, positions, record.moves, losses, for_second_searches)
    reported = _most_important([*filter(_is_proven_mistake, losses), *confirmed])
    mistakes = []
    for done, loss in enumerate(reported):
        index, share = loss.move_index, engine.share(1 / (len(reported) - done), deadline)
        better = best_line(engine, positions[index], loss.before, BETTER_PLIES, share)
        stored = stored_better_line(record.plies[index], positions[index])
        # A small budget may prove only the first moves of a line that an earlier analysis has proven in full.
        if loss.before.exact and stored[: len(better)] == better:
            better = stored
        mistakes.append(_mistake(record, positions, loss, better))
        results[index] = loss.before
        if not results[index + 1].exact:
            results[index + 1] = results[index + 1]._replace(lead=loss.after.lead)
    return mistakes

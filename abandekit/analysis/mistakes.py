"""The few moves that decided a game. A move is blamed by a proof, or by an estimate that survives a second look."""

from collections.abc import Iterator
from math import log2, tanh
from statistics import mean
from typing import NamedTuple

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.analysis.findings import Certainty, Mistake, value_of
from abandekit.analysis.values import best_line, in_hand
from abandekit.formats.agn.writer import line_text
from abandekit.notation.moves import Move
from abandekit.records.computed import BETTER_PLIES, stored_better_line
from abandekit.records.record import Record
from abandekit.rules.numbering import first_slot, numbered
from abandekit.rules.position import Position
from abandekit.support.wording import Message

MOST_MISTAKES = 5
# Beyond about so many points, a lead's size hardly matters to the result.
_DECISIVE_LEAD = 4
# In a level game, a point lost has a weight of 0.25. A mistake must keep this much of that.
_WEIGHT_OF_A_POINT = 0.18
_LEAST_PROVEN_LOSS, _LEAST_PROVEN_WEIGHT = 2, 0.2
_LEAST_SUSPECTED_LOSS, _LEAST_SUSPECTED_WEIGHT, _MOST_SUSPECTS = 0.6, 0.1, 8
# A second look averages its last few depths, and each must show most of the loss.
_DEPTHS_AVERAGED, _SHARE_AT_EACH_DEPTH = 4, 0.6
_LEAST_DEPTH = 5
_CLEAR_MARGIN = 0.7
# Estimates say least while the two hands hold this many pieces, so the loss must then be larger.
IN_HAND_IN_THE_OPENING = 25
_MARGIN_IN_THE_OPENING = 1.0
_FOR_SECOND_LOOKS = 0.93


class _Loss(NamedTuple):
    """What the move `at` an index has lost: the finding `before` it, and that `after` it, for the opponent."""

    at: int
    before: Finding
    after: Finding
    certainty: Certainty = "proven"
    depth: int = 0

    @property
    def points(self) -> float:
        return self.before.lead + self.after.lead

    @property
    def changes_the_result(self) -> bool:
        return self.before.exact and _outcome(self.before.lead) != _outcome(-self.after.lead)

    @property
    def weight(self) -> float:
        return weight_of(self.before.lead, -self.after.lead)


def weight_of(lead_before: float, lead_after: float) -> float:
    """How much a loss matters. Two points lost in a close game are more than four in a hopeless one."""
    return tanh(lead_before / _DECISIVE_LEAD) - tanh(lead_after / _DECISIVE_LEAD)


def _outcome(lead: float) -> int:
    return 1 if lead > 0 else -1 if lead < 0 else 0


def _least_loss(nodes: int) -> float:
    """The loss that a look at so many positions must find. The shorter the look, the more of it may be error."""
    return max(1.3, min(2.4, 1.8 - log2(max(1, nodes) / 250_000) / 6))


def _proven_losses(losses: list[_Loss]) -> Iterator[_Loss]:
    for loss in losses:
        is_large = loss.points >= _LEAST_PROVEN_LOSS and loss.weight >= _LEAST_PROVEN_WEIGHT
        if (
            loss.before.exact
            and loss.after.exact
            and loss.before.move
            and (loss.changes_the_result or is_large)
        ):
            yield loss


def _second_look(
    engine: Engine, position: Position, played: Move, suspect: _Loss, limit: Limit
) -> _Loss | None:
    """The loss, if it holds when the move and the best one are searched afresh, and equally deep."""
    nodes_before = engine.search.nodes
    last = engine.compare(position, played, limit)[-_DEPTHS_AVERAGED:]
    least = _least_loss(engine.search.nodes - nodes_before)
    least += _MARGIN_IN_THE_OPENING if in_hand(position) >= IN_HAND_IN_THE_OPENING else 0
    if not last or last[-1].depth < _LEAST_DEPTH:
        return None
    if any(own.best_lead - own.played_lead < _SHARE_AT_EACH_DEPTH * least for own in last):
        return None
    before = Finding(mean(own.best_lead for own in last), last[-1].best, False)
    loss = _Loss(suspect.at, before, Finding(-mean(own.played_lead for own in last), None, False))
    # A proof of the played move can clear it, but does not blame it.
    is_cleared = suspect.after.exact and before.lead + suspect.after.lead < least
    if is_cleared or loss.points < least or loss.weight < _WEIGHT_OF_A_POINT * least:
        return None
    return loss._replace(
        certainty="clear" if loss.points >= least + _CLEAR_MARGIN else "likely", depth=last[-1].depth
    )


def _confirmed_losses(
    engine: Engine, positions: list[Position], moves: list[Move], losses: list[_Loss], limit: Limit
) -> Iterator[_Loss]:
    suspects = [
        loss
        for loss in losses
        if not loss.before.exact
        and loss.points >= _LEAST_SUSPECTED_LOSS
        and loss.weight >= _LEAST_SUSPECTED_WEIGHT
    ]
    suspects = sorted(suspects, key=lambda loss: -loss.weight)[:_MOST_SUSPECTS]
    for done, suspect in enumerate(suspects):
        share = engine.share(1 / (len(suspects) - done), limit)
        if loss := _second_look(engine, positions[suspect.at], moves[suspect.at], suspect, share):
            yield loss


def _heaviest(losses: list[_Loss]) -> list[_Loss]:
    """Those that changed the result come first. However often it changed hands, the last time settled it."""
    settling = max((loss.at for loss in losses if loss.changes_the_result), default=None)
    ranked = sorted(losses, key=lambda loss: (loss.at == settling, loss.changes_the_result, loss.weight))
    return sorted(ranked[-MOST_MISTAKES:], key=lambda loss: loss.at)


def _mistake(record: Record, positions: list[Position], loss: _Loss, better: list[Move]) -> Mistake:
    index, slot = loss.at, first_slot(record.tags) + loss.at
    before, after = (
        value_of(index, positions[index], loss.before),
        value_of(index + 1, positions[index + 1], loss.after),
    )
    mark = "??" if loss.changes_the_result else "?"
    code = "{side}'s {move} turns {before} into {after}. Better was {better}."
    move, side = numbered(slot, f"{record.moves[index]}{mark}"), positions[index].turn.title()
    explanation = Message(
        code, side=side, move=move, before=before, after=after, better=line_text(better, slot)
    )
    if loss.depth:
        code = "{explanation} The mistake is {certainty}, at a depth of {depth} plies."
        explanation = Message(code, explanation=explanation, certainty=loss.certainty, depth=loss.depth)
    return Mistake(index + 1, mark, before, after, tuple(better), explanation, loss.certainty)


def mistakes_in(
    engine: Engine, record: Record, positions: list[Position], findings: list[Finding], limit: Limit
) -> list[Mistake]:
    """The moves that mattered most, in the order of the game. The `findings` round them get the second look's values."""
    losses = [_Loss(index, findings[index], findings[index + 1]) for index in range(len(findings) - 1)]
    looks = _confirmed_losses(engine, positions, record.moves, losses, engine.share(_FOR_SECOND_LOOKS, limit))
    heaviest, mistakes = _heaviest([*_proven_losses(losses), *looks]), []
    for done, loss in enumerate(heaviest):
        index, share = loss.at, engine.share(1 / (len(heaviest) - done), limit)
        better = best_line(engine, positions[index], loss.before, BETTER_PLIES, share)
        stored = stored_better_line(record.plies[index], positions[index])
        # A proof that was only read from the record cannot be followed again on a small budget.
        is_cut_short = loss.before.exact and len(better) < len(stored) and stored[: len(better)] == better
        mistakes.append(_mistake(record, positions, loss, stored if is_cut_short else better))
        findings[index] = loss.before
        if not findings[index + 1].exact:
            findings[index + 1] = findings[index + 1]._replace(lead=loss.after.lead)
    return mistakes

"""Divides a budget among the positions of a game, the moves of a position, or the moves of a line of best play.

A proof is tried wherever it has a chance, and the other positions get estimates. The chance depends on how many
pieces the two players still have in hand. Leads are seen from the side to move.
"""

from abandekit.analysis.engine import Deadline, Engine, SearchResult
from abandekit.notation.moves import Move
from abandekit.rules.position import Position

# If the players have more pieces than this in hand together, trying for a proof only wastes the budget.
_MAX_IN_HAND_FOR_A_PROOF = 10
# With this many pieces in hand or fewer, a proof is likely to succeed, so the proof gets nearly the whole budget.
_MAX_IN_HAND_FOR_A_LIKELY_PROOF = 6
# Each constant below is the fraction of the remaining budget that one step may use.
_FOR_A_GUESS, _FOR_PROOFS_IN_A_GAME = 0.02, 0.72
_FOR_A_LIKELY_PROOF, _FOR_AN_UNLIKELY_PROOF, _FOR_FIRST_ESTIMATES = 0.95, 0.3, 0.15
_FOR_THE_BEST_MOVE = 0.8


def pieces_in_hand(position: Position) -> int:
    """Return the number of pieces that the two players together have not yet placed."""
    return sum(position.hands or ())


def _corrected(result: SearchResult, played: Move, next_result: SearchResult) -> SearchResult:
    """Correct a position's result with `next_result`, which is the result for the position after the played move.

    The search of the next position has looked further along the played move. So its lead is used if the played move
    was thought to be the best move, or turns out to be at least as good. An estimate never corrects a proof.
    """
    if result.exact and not next_result.exact:
        return result
    if result.move == played or -next_result.lead >= result.lead:
        return SearchResult(-next_result.lead, played, result.exact)
    return result


def search_game(
    engine: Engine,
    positions: list[Position],
    moves: list[Move],
    stored: dict[int, SearchResult],
    deadline: Deadline,
) -> list[SearchResult]:
    """Return a result for each position of a game.

    The positions are searched from the last to the first, and are proven until a proof fails. Each earlier position
    gets an estimate, unless `stored` has a proof for its ply from an earlier analysis.
    """
    results: list[SearchResult] = []
    for_proofs = engine.share(_FOR_PROOFS_IN_A_GAME, deadline)
    for ply in reversed(range(len(positions))):
        position, result = positions[ply], None
        if pieces_in_hand(position) <= _MAX_IN_HAND_FOR_A_PROOF and (not results or results[-1].exact):
            guess = -results[-1].lead if results else _guess(engine, position, deadline).lead
            result = engine.prove(position, guess, for_proofs)
        result = result or stored.get(ply) or engine.estimate(position, engine.share(1 / (ply + 1), deadline))
        results.append(_corrected(result, moves[ply], results[-1]) if results else result)
    return results[::-1]


def _guess(engine: Engine, position: Position, deadline: Deadline) -> SearchResult:
    """Return a quick estimate, from which a proof can start."""
    return engine.estimate(position, engine.share(_FOR_A_GUESS, deadline))


def search_each_move(
    engine: Engine, position: Position, deadline: Deadline
) -> tuple[SearchResult, dict[Move, SearchResult]]:
    """Return the result for a position, and the result for the position after each legal move, best move first.

    Most of the budget goes to finding the best move, so the estimates for the other moves are rougher.
    """
    best, pieces = _guess(engine, position, deadline), pieces_in_hand(position)
    if pieces <= _MAX_IN_HAND_FOR_A_PROOF:
        fraction = (
            _FOR_A_LIKELY_PROOF if pieces <= _MAX_IN_HAND_FOR_A_LIKELY_PROOF else _FOR_AN_UNLIKELY_PROOF
        )
        best = engine.prove(position, best.lead, engine.share(fraction, deadline)) or best
    if not best.exact:
        best = engine.estimate(position, engine.share(_FOR_THE_BEST_MOVE, deadline))
    others = [move for move in position.legal_moves() if move != best.move]
    for_estimates = engine.share(_FOR_FIRST_ESTIMATES, deadline) if best.exact else deadline
    after = {}
    if best.move:
        reply = engine.estimate(position.play(best.move), engine.share(0, deadline))
        if not reply.exact:
            reply = SearchResult(-best.lead, None if best.exact else reply.move, best.exact)
        after[best.move] = reply
    for done, move in enumerate(others):
        reply = engine.estimate(position.play(move), engine.share(1 / (len(others) - done), for_estimates))
        # A rough estimate must not rank a move above the best move, which a deeper search has found.
        after[move] = reply if reply.exact else reply._replace(lead=max(reply.lead, -best.lead))
    if best.exact:
        _prove_each(engine, position, after, deadline)
    ranked = sorted(after, key=lambda move: (after[move].lead, move != best.move, not after[move].exact))
    if ranked and ranked[0] != best.move:
        best = SearchResult(-after[ranked[0]].lead, ranked[0], False)
    return best, {move: after[move] for move in ranked}


def _prove_each(
    engine: Engine, position: Position, after: dict[Move, SearchResult], deadline: Deadline
) -> None:
    """Replace the estimates in `after` by proofs, as far as the deadline allows."""
    # The second pass gives the hard proofs the budget that the easy proofs did not need.
    for _ in range(2):
        unproven = [move for move, result in after.items() if not result.exact]
        for done, move in enumerate(unproven):
            share = engine.share(1 / (len(unproven) - done), deadline)
            after[move] = engine.prove(position.play(move), after[move].lead, share) or after[move]


def best_line(
    engine: Engine, position: Position, result: SearchResult, plies: int, deadline: Deadline
) -> list[Move]:
    """Return a line of best play that starts with the move in `result`, and is at most `plies` long.

    If `result` is proven, every move of the line is proven too, and the line ends early if the deadline comes.
    """
    line: list[Move] = []
    step: SearchResult | None = result
    while step and step.move:
        line.append(step.move)
        position = position.play(step.move)
        if len(line) == plies:
            break
        if result.exact:
            step = engine.prove(position, -step.lead, deadline)
        else:
            step = engine.estimate(position, engine.share(1 / (plies - len(line)), deadline))
    return line

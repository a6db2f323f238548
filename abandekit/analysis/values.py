"""Spending a budget on the positions of a game, on the moves of a position, or on a line of best play."""

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.notation.moves import Move
from abandekit.rules.position import Position

# With more pieces than this in the two hands, trying for a proof only wastes the budget.
MOST_IN_HAND = 10
# With so few, a proof is likely enough to get nearly all of it.
FEW_IN_HAND = 6
# Shares of what is left of the budget.
FOR_A_GUESS, FOR_PROOFS_IN_A_GAME = 0.02, 0.72
FOR_A_LIKELY_PROOF, FOR_AN_UNLIKELY_PROOF, FOR_FIRST_ESTIMATES = 0.95, 0.3, 0.15
FOR_THE_BEST_MOVE = 0.8


def in_hand(position: Position) -> int:
    return sum(position.hands or ())


def _with_played_move(found: Finding, played: Move, later: Finding) -> Finding:
    """A finding, corrected by that for the move played, of which the search one ply later knows more."""
    if found.exact and not later.exact:
        return found
    if found.move == played or -later.lead >= found.lead:
        return Finding(-later.lead, played, found.exact)
    return found


def along_game(
    engine: Engine, positions: list[Position], moves: list[Move], known: dict[int, Finding], limit: Limit
) -> list[Finding]:
    """A finding for each position of a game. They are searched from the end, and proven while that succeeds.

    Where it does not, a proof that is `known` from an earlier analysis comes before an estimate.
    """
    findings: list[Finding] = []
    for_proofs = engine.share(FOR_PROOFS_IN_A_GAME, limit)
    for ply in reversed(range(len(positions))):
        position, found = positions[ply], None
        if in_hand(position) <= MOST_IN_HAND and (not findings or findings[-1].exact):
            guess = (
                -findings[-1].lead
                if findings
                else engine.estimate(position, engine.share(FOR_A_GUESS, limit)).lead
            )
            found = engine.prove(position, guess, for_proofs)
        found = found or known.get(ply) or engine.estimate(position, engine.share(1 / (ply + 1), limit))
        findings.append(_with_played_move(found, moves[ply], findings[-1]) if findings else found)
    return findings[::-1]


def of_each_move(engine: Engine, position: Position, limit: Limit) -> tuple[Finding, dict[Move, Finding]]:
    """The position's own finding, and that after each move, best first. The best move is found before all else."""
    own = engine.estimate(position, engine.share(FOR_A_GUESS, limit))
    if in_hand(position) <= MOST_IN_HAND:
        share = FOR_A_LIKELY_PROOF if in_hand(position) <= FEW_IN_HAND else FOR_AN_UNLIKELY_PROOF
        own = engine.prove(position, own.lead, engine.share(share, limit)) or own
    if not own.exact:
        own = engine.estimate(position, engine.share(FOR_THE_BEST_MOVE, limit))
    others = [move for move in position.legal_moves() if move != own.move]
    for_estimates = engine.share(FOR_FIRST_ESTIMATES, limit) if own.exact else limit
    after = {}
    if own.move:
        reply = engine.estimate(position.play(own.move), engine.share(0, limit))
        after[own.move] = (
            reply if reply.exact else Finding(-own.lead, None if own.exact else reply.move, own.exact)
        )
    for index, move in enumerate(others):
        found = engine.estimate(position.play(move), engine.share(1 / (len(others) - index), for_estimates))
        # The deeper search has found that it is no better than the best.
        after[move] = found if found.exact else found._replace(lead=max(found.lead, -own.lead))
    if own.exact:
        _prove_each(engine, position, after, limit)
    ranked = sorted(after, key=lambda move: (after[move].lead, move != own.move, not after[move].exact))
    if ranked and ranked[0] != own.move:
        own = Finding(-after[ranked[0]].lead, ranked[0], False)
    return own, {move: after[move] for move in ranked}


def _prove_each(engine: Engine, position: Position, after: dict[Move, Finding], limit: Limit) -> None:
    """A second round shares out what the easy proofs have left."""
    for _ in range(2):
        unproven = [move for move, found in after.items() if not found.exact]
        for index, move in enumerate(unproven):
            share = engine.share(1 / (len(unproven) - index), limit)
            after[move] = engine.prove(position.play(move), after[move].lead, share) or after[move]


def best_line(engine: Engine, position: Position, found: Finding, plies: int, limit: Limit) -> list[Move]:
    """A line of best play from the move that was found. After a proof, it goes only as far as it is proven."""
    line: list[Move] = []
    step: Finding | None = found
    while step and step.move:
        line.append(step.move)
        position = position.play(step.move)
        if len(line) == plies:
            break
        if found.exact:
            step = engine.prove(position, -step.lead, limit)
        else:
            step = engine.estimate(position, engine.share(1 / (plies - len(line)), limit))
    return line

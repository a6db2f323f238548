"""Spending a budget on the positions of a game, on the moves of a position, or on a line of best play."""

from abandekit.analysis.engine import Engine, Finding, Limit
from abandekit.notation.moves import Move
from abandekit.rules.position import Position

# With more pieces than this in the two hands, trying for a proof only wastes the budget.
MOST_IN_HAND = 10
# With so few, a proof is likely enough to get nearly all of it.
FEW_IN_HAND = 6
# Shares of what is left of the budget.
FOR_A_GUESS, FOR_PROOFS_IN_A_GAME = 0.02, 0.6
FOR_A_LIKELY_PROOF, FOR_AN_UNLIKELY_PROOF, FOR_FIRST_ESTIMATES = 0.95, 0.5, 0.15


def _in_hand(position: Position) -> int:
    return sum(position.hands or ())


def _with_played_move(found: Finding, played: Move, later: Finding) -> Finding:
    """A finding, corrected by that for the move played, of which the search one ply later knows more."""
    if found.move == played or -later.lead >= found.lead:
        return Finding(-later.lead, played, found.exact)
    return found


def along_game(engine: Engine, positions: list[Position], moves: list[Move], limit: Limit) -> list[Finding]:
    """A finding for each position of a game. They are searched from the end, and proven while that succeeds."""
    findings: list[Finding] = []
    for_proofs = engine.share(FOR_PROOFS_IN_A_GAME, limit)
    for ply in reversed(range(len(positions))):
        position, found = positions[ply], None
        if _in_hand(position) <= MOST_IN_HAND and (not findings or findings[-1].exact):
            guess = (
                -findings[-1].lead
                if findings
                else engine.estimate(position, engine.share(FOR_A_GUESS, limit)).lead
            )
            found = engine.prove(position, guess, for_proofs)
        found = found or engine.estimate(position, engine.share(1 / (ply + 1), limit))
        findings.append(_with_played_move(found, moves[ply], findings[-1]) if findings else found)
    return findings[::-1]


def of_each_move(engine: Engine, position: Position, limit: Limit) -> tuple[Finding, dict[Move, Finding]]:
    """The position's own finding, whose proof comes first, and that after each move, best first."""
    own = engine.estimate(position, engine.share(FOR_A_GUESS, limit))
    if _in_hand(position) <= MOST_IN_HAND:
        share = FOR_A_LIKELY_PROOF if _in_hand(position) <= FEW_IN_HAND else FOR_AN_UNLIKELY_PROOF
        own = engine.prove(position, own.lead, engine.share(share, limit)) or own
    moves = sorted(position.legal_moves(), key=lambda move: move != own.move)
    for_estimates = engine.share(FOR_FIRST_ESTIMATES, limit) if own.exact else limit
    after: dict[Move, Finding] = {}
    for move in moves:
        after[move] = engine.estimate(
            position.play(move), engine.share(1 / (len(moves) - len(after)), for_estimates)
        )
    if own.exact:
        _prove_each(engine, position, own, after, limit)
    ranked = sorted(moves, key=lambda move: (after[move].lead, not after[move].exact))
    if not own.exact:
        own = Finding(-after[ranked[0]].lead, ranked[0], False)
    return own, {move: after[move] for move in ranked}


def _prove_each(
    engine: Engine, position: Position, own: Finding, after: dict[Move, Finding], limit: Limit
) -> None:
    """A second round shares out what the easy proofs have left. No move is better than the proven best."""
    for _ in range(2):
        unproven = [move for move, found in after.items() if not found.exact]
        for index, move in enumerate(unproven):
            guess = after[move]._replace(lead=max(after[move].lead, -own.lead))
            share = engine.share(1 / (len(unproven) - index), limit)
            after[move] = engine.prove(position.play(move), guess.lead, share) or guess
    if own.move and not after[own.move].exact:
        after[own.move] = Finding(-own.lead, None, True)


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

"""One record as a game of an event: who played, what it is worth, and why it may not count."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from abandekit.formats.folders import natural
from abandekit.formats.plan import Plan
from abandekit.notation.grammar import STANDARD_TAGS, which_word
from abandekit.notation.results import Score
from abandekit.records.computed import without_stale_notes
from abandekit.records.identity import Identity, identity_of, is_bye, named_players
from abandekit.records.record import Record, command_for
from abandekit.records.rounds import Round, RoundTag, parse_round
from abandekit.repair.expectation import may_have_a_slip
from abandekit.support.wording import Message, Phrase
from abandekit.validation.claims import final_score
from abandekit.validation.report import Report, first_error, validate

_POINTS = {"1-0": (1.0, 0.0), "0-1": (0.0, 1.0), "1/2-1/2": (0.5, 0.5), "0-0": (0.0, 0.0)}
# Fewer plies than this do not tell one game from another.
TELLING_PLIES = 8
Reason = Literal["invalid", "unfinished", "doubled", "unnamed"]


@dataclass(eq=False)
class Game:
    """A record as part of an event: its players, its round, and whether it counts."""

    record: Record
    report: Report
    # By side: a bye has one.
    players: dict[str, str]
    round_tag: RoundTag
    round: Round | None = None
    # Its own, or that of the pairing which it fulfils.
    table: str = ""
    # Whether it only says who is to play.
    is_pairing: bool = False
    left_out: Reason | None = None
    # Why it is left out, for anyone; and how to make it count, for the director.
    why: str = ""
    advice: str = ""
    # The best record of the same game, if this is a further one.
    repeats: "Game | None" = None

    @cached_property
    def identity(self) -> Identity:
        white, black = (self.players.get(side, "").casefold() for side in ("White", "Black"))
        return identity_of(self.record)._replace(white=white, black=black)

    @cached_property
    def shown(self) -> Record:
        """The record with its players as the event spells them, and without an analysis of other moves."""
        record = without_stale_notes(self.record)
        return (
            record
            if named_players(record) == self.players or self.repeats
            else record.with_tags(self.players)
        )

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The moves as they are written, from which the site makes a game's address."""
        return tuple(ply.move.text for ply in self.record.plies)

    @property
    def is_in_named_round(self) -> bool:
        return bool(self.round_tag.name)

    @property
    def is_spare(self) -> bool:
        """Whether it is a further record of a game that counts."""
        return self.repeats is not None and not self.repeats.left_out

    @property
    def kind(self) -> Literal["played", "forfeit", "bye"]:
        if is_bye(self.record):
            return "bye"
        return "forfeit" if self.record.tags.get("Termination") == "forfeit" else "played"

    @property
    def score(self) -> Score | None:
        """The score that counts for a tie-break, if one is known."""
        return final_score(self.record, self.report.position) if self.kind == "played" else None

    def points(self, side: str) -> float:
        """What the game earns a side. A bye without a result is a full point."""
        white, black = _POINTS.get(self.report.result, (1.0, 1.0))
        return white if side == "White" else black

    def opponent(self, side: str) -> str | None:
        return self.players.get("Black" if side == "White" else "White")

    def command(self, name: str, *options: str) -> str:
        return command_for(self.record, name, *options)

    def leave_out(self, reason: Reason, why: str, advice: str) -> None:
        self.left_out, self.why, self.advice = reason, why, advice


def by_round(games: list[Game]) -> list[Game]:
    """The games in the order of their rounds and tables. Those without one come last."""
    return sorted(
        games, key=lambda game: (game.round is None, game.round, not game.table, natural(game.table))
    )


def game_of(record: Record, plan: Plan) -> Game:
    report = validate(record)
    players = {side: plan.listed_name(name) for side, name in named_players(record).items()}
    game = Game(record, report, players, parse_round(record.tags.get("Round", "")))
    others = (name for name in record.tags if name not in STANDARD_TAGS)
    game.table = next((record.tags[name].strip() for name in others if which_word(name, "table")), "")
    if not report.valid:
        error = first_error(report)
        game.leave_out("invalid", error.message, _advice_on_errors(game))
    elif game.kind != "bye" and len(set(players.values())) < 2:
        naming = game.command("edit", "--set", "White=NAME", "--set", "Black=NAME")
        message = Message("To make it count, name them, or one as bye: {naming}", naming=naming)
        game.leave_out("unnamed", Phrase("it does not name two players"), message)
    elif game.kind != "bye" and report.result == "*":
        is_bare = not (record.plies or record.tags.get("Score") or record.tags.get("Termination"))
        game.is_pairing = is_bare and game.round_tag != RoundTag() and bool(game.table or plan.players)
        setting = game.command("edit", "--set", "Result=RESULT", "--set", "Termination=unrecorded")
        code = "To make it count, give its result: {setting}"
        game.leave_out("unfinished", Phrase("it has no result"), Message(code, setting=setting))
    return game


def _advice_on_errors(game: Game) -> str:
    record, report = game.record, game.report
    codes = {problem.code for problem in report.problems if problem.severity == "error"}
    repair = Message("To make it count, look for a slip with {command}", command=game.command("repair"))
    if "syntax" in codes:
        return (
            repair
            if may_have_a_slip(record, report)
            else Message(
                "To make it count, mend the text that abandekit validate shows in {file}",
                file=record.origin.file,
            )
        )
    if "bad-tag" in codes or not record.plies:
        return Message(
            "To make it count, correct the tag: {command}", command=game.command("edit", "--set", "TAG=VALUE")
        )
    if codes == {"score-mismatch"} and not report.finished and not may_have_a_slip(record, report):
        unrecorded = game.command("edit", "--set", "Termination=unrecorded")
        return Message(
            "To make it count, say that the sheet stops early, if it does: {unrecorded}",
            unrecorded=unrecorded,
        )
    result = ["--set", "Result=RESULT"] if record.tags.get("Result", "*") == "*" else []
    code = "To make it count, look for a slip with {repair}, or let the result stand: {edit}"
    return Message(
        code, repair=game.command("repair"), edit=game.command("edit", "--set", "Ruling=REASON", *result)
    )

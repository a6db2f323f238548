"""The folder's page and its calls: second scoresheets, backups, and workbooks where they cannot be edited."""

import html
import json
import re
import shutil
from email.message import EmailMessage
from itertools import permutations

import pytest

import abandekit
from abandekit.formats.catalog import FORMATS
from abandekit.formats.documents.mapping import game_value
from abandekit.workbench.capabilities import Capabilities
from abandekit.workbench.service import Service
from tests.support import RECORDS, RULEBOOK, zipped
from tests.workbench.served import upload

GAMES = abandekit.parse(
    '[Round "1"] [White "A"] [Black "B"] [Result "1-0"] d4 d5 1-0\n'
    '[Round "1"] [White "C"] [Black "D"] [Result "0-1"] c3 c4 0-1\n'
    '[Round "1"] [White "E"] [Black "F"] [Result "1-0"] e4 e5 1-0\n'
)


class Page:
    """A newly started service, used in the way that the page uses it."""

    def __init__(self, folder, can_edit_workbooks=True):
        self.folder = folder
        self.service = Service(folder, capabilities=Capabilities(can_edit_workbooks=can_edit_workbooks))

    def ask(self, name, message=None):
        return self.service.answer(name, json.dumps(message or {}))

    def region(self, name):
        return self.ask("look")["regions"][name]

    def buttons(self, name):
        """Return the label and the argument of each button in a region."""
        found = re.findall(r'data-with="([^"]*)">([^<]*)', self.region(name))
        return [(label, json.loads(html.unescape(argument))) for argument, label in found]

    def stored(self, white):
        (row,) = [row for row in self.service.overview().rows if row.source.record.tags.get("White") == white]
        return self.ask("watch", {"stored": dict(zip(("file", "index"), row.place, strict=True))})["stored"]

    def remove(self, white):
        return self.ask("remove_game", self.stored(white))["change"]

    def save(self, white, record):
        return self.ask("save", {"game": game_value(record), "stored": self.stored(white)})

    def undo(self, change):
        self.ask("reverse", {"number": change})

    def games(self):
        return sorted(self.service.overview().records, key=lambda game: game.tags.get("White", ""))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.suffix != ".bak"}


@pytest.fixture
def page(tmp_path):
    (tmp_path / "event").mkdir()
    return Page(tmp_path / "event")


def write(page, format):
    name = "a" + (FORMATS[format].extensions or [".json"])[0]
    abandekit.write(GAMES, page.folder / name, format)
    return name


def mail(text, subtype="plain"):
    message = EmailMessage()
    message["From"] = "club@example.org"
    message.set_content(text, subtype=subtype)
    return bytes(message)


def test_a_second_scoresheet_is_compared_and_never_offered_to_replace_other_games(page):
    shutil.copytree(RECORDS / "winter-cup", page.folder, dirs_exist_ok=True)
    answer = page.ask("add", upload("round4.agn", (RECORDS / "second-sheets" / "round4.agn").read_bytes()))
    assert answer["existing_file"] == "" and answer["second_sheet"].startswith("file=round4.agn&game=")
    assert "second scoresheet" in answer["feedback"] and "differ at ply" in answer["feedback"]
    answer = page.ask("add", upload("round1.agn", (page.folder / "round1.agn").read_bytes()))
    assert answer["existing_file"] == "round1.agn" and answer["feedback"].count("The two agree") == 3


@pytest.mark.parametrize(
    ("moves", "is_same"), [([*RULEBOOK[:20], "a1", *RULEBOOK[21:]], True), (["c3"], False)]
)
def test_a_scoresheet_without_names_is_recognised_by_its_moves(page, moves, is_same):
    (page.folder / "a.agn").write_text(" ".join(RULEBOOK))
    answer = page.ask("add", upload("a.agn", " ".join(moves).encode()))
    assert bool(answer["second_sheet"]) == bool(answer["existing_file"]) == is_same


def test_a_corrected_list_of_results_is_offered_as_a_replacement(page):
    (page.folder / "a.csv").write_text("White,Black,Result\nA,B,0-1\n")
    answer = page.ask("add", upload("a.csv", b"Round,White,Black,Result\n1,A,B,1-0\n2,C,A,0-1\n"))
    assert answer["existing_file"] == "a.csv"


def test_a_replacement_says_what_it_drops_and_each_game_can_be_restored(page):
    corrected = GAMES[1].play("c5")
    answer = page.ask("add", upload("b.agn", abandekit.dumps(corrected).encode(), write(page, "agn")))
    assert re.search("drops 2 games.*A vs B.*E vs F", answer["feedback"])
    for label, call in page.buttons("backups"):
        if label == "Restore":
            page.ask(*call)
    assert page.games() == [GAMES[0], corrected, GAMES[2]]


def test_a_mails_text_is_edited_unless_it_is_html(page):
    (page.folder / "a.eml").write_bytes(mail("Dear all,\n\nd4 1. d5 {open\n"))
    (page.folder / "b.eml").write_bytes(mail("<p>d4 1. d5</p>", "html"))
    (page.folder / "c.xlsx").write_bytes(b"PK\x03\x04")
    assert [*map(page.service.folder.has_editable_text, ["a.eml", "b.eml", "c.xlsx", "d.agn"])] == [
        True,
        False,
        False,
        False,
    ]
    assert [label for label, _ in page.buttons("remarks")] == ["Remove it"]
    text = page.ask("text", {"file": "a.eml"})
    page.ask("save_text", text | {"text": text["text"].replace("{open", "{closed}")})
    assert page.contents()["a.eml"] == mail("Dear all,\n\nd4 1. d5 {closed}\n")


@pytest.mark.parametrize("format", ["agn", "table", "json", "jsonl", "yaml", "csv", "xlsx", "abstractplay"])
def test_a_removed_game_is_restored_once_after_a_restart_and_later_changes_stay(page, format):
    name = write(page, format)
    first, second, _ = page.games()
    page.remove("A")
    page.remove("E")
    if format != "abstractplay":
        page.save("C", second := second.play("c5"))
    page = Page(page.folder)
    (_, newer), (_, older) = sorted(page.buttons("backups"), key=lambda button: -button[1][1]["game"])
    page.ask(*older)
    with pytest.raises(abandekit.AbandekitError, match="already been restored"):
        page.ask(*older)
    assert page.games() == [first, second]
    page.ask(*newer)
    assert [game.tags["White"] for game in abandekit.read(page.folder / name)] == ["A", "C", "E"]
    assert page.region("backups") == ""


@pytest.mark.parametrize("order", list(permutations("ACE")))
@pytest.mark.parametrize("format", ["agn", "yaml", "csv"])
def test_removals_are_undone_in_any_order(page, format, order):
    name = write(page, format)
    changes = {white: page.remove(white) for white in "CAE"}
    for white in order:
        page.undo(changes[white])
    assert page.games() == GAMES and [path.name for path in page.folder.iterdir()] == [name]
    page.undo(changes[order[-1]])
    assert len(page.games()) == 2


def test_a_game_whose_row_was_filled_meanwhile_gets_a_file_of_its_own(page):
    (page.folder / "round-1.csv").write_text("White,Black,Result\nA,B,1-0\nC,D,0-1\n")
    change = page.remove("A")
    (page.folder / "round-1.csv").write_text("White,Black,Result\nE,F,1-0\nC,D,0-1\n")
    page.undo(change)
    assert [game.tags["White"] for game in page.games()] == ["A", "C", "E"]
    assert sorted(page.contents()) == ["round-1-2.csv", "round-1.csv"]


def test_a_game_that_gets_a_file_of_its_own_is_not_restored_twice(page):
    (page.folder / "a.csv.bak").write_text("White,Black,Result\nA,B,1-0\n")
    (page.folder / "a.csv").write_text("White,Black,Result\nE,F,1-0\n")
    page.ask(*(call := dict(page.buttons("backups"))["Restore"]))
    with pytest.raises(abandekit.AbandekitError, match="already been restored"):
        page.ask(*call)
    assert len(page.games()) == 2


def test_a_game_in_a_zip_returns_to_its_file(page):
    (page.folder / "a.zip").write_bytes(
        zipped({"1.agn": abandekit.dumps(GAMES[0]), "2.agn": abandekit.dumps(GAMES[1:])})
    )
    for change in [page.remove("C"), page.remove("A")]:
        page.undo(change)
    assert list(abandekit.read(page.folder / "a.zip")) == GAMES


def test_backups_of_earlier_releases_offer_each_lost_game_once(page):
    edited = GAMES[2].play("e6")
    for name, games in (("a.agn.bak", GAMES), ("a.agn.2.bak", GAMES[1:]), ("a.agn", [edited])):
        (page.folder / name).write_text(abandekit.dumps(games))
    (page.folder / "b.agn.bak").write_text("f4")
    calls = [call for label, call in page.buttons("backups") if label == "Restore"]
    for call in calls:
        page.ask(*call)
    assert len(calls) == 3 and page.games() == [*abandekit.parse("f4"), *GAMES[:2], edited]
    assert "Restore" not in dict(page.buttons("backups"))


def test_every_backup_can_be_reached(page):
    for number in range(12):
        (page.folder / f"{number}.agn.bak").write_text(f'[White "<{number}>"] d4')
    label, call = page.buttons("backups")[-1]
    markup = page.ask(*call)["form"]["markup"]
    assert label == "Show all backups…" and markup.count(">Restore<") == 12 and "&lt;11&gt;" in markup


def test_unnamed_games_are_told_apart(page):
    (page.folder / "a.agn").write_text("d4 d5 *\nc3 *\n")
    assert re.findall(r"<small>(a\.agn.*?)<", page.region("games")) == [
        "a.agn, game 1: d4 1. d5",
        "a.agn, game 2: c3",
    ]


@pytest.fixture(params=["a.xlsx", "a.zip"])
def bundle(page, request, monkeypatch):
    """A page whose games are in a workbook, and that has no editor for workbooks."""
    workbook = page.folder / write(page, "xlsx")
    if request.param == "a.zip":
        (page.folder / "a.zip").write_bytes(
            zipped({"in/a.xlsx": workbook.read_bytes(), "b.agn": '[White "Z"] f4'})
        )
        workbook.unlink()
    monkeypatch.delattr("abandekit.storing.workbook_editors.XlsxEditor")
    return Page(page.folder, can_edit_workbooks=False)


CORRECTIONS = {
    "save": (lambda page: page.save("C", GAMES[1].play("c5")), "ACE"),
    "remove": (lambda page: page.ask("remove_game", page.stored("C")), "AE"),
    "rename": (lambda page: page.ask("rename", {"old": "C", "new": "G"}), "AEG"),
}


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_a_workbook_is_corrected_in_a_converted_copy_and_comes_back(bundle, correction):
    correct, whites = CORRECTIONS[correction]
    before, games, stale = bundle.contents(), bundle.games(), bundle.stored("A")
    assert "the original is kept" in str(correct(bundle))
    assert (
        "".join(game.tags["White"] for game in bundle.games()).rstrip("Z") == whites
        and bundle.games() != games
    )
    assert ".converted." in bundle.ask("watch", {"stored": stale})["stored"]["file"]
    (change,), after = bundle.service.folder.history.changes, bundle.contents()
    for expected in (before, after):
        bundle.undo(change.number)
        assert bundle.contents() == expected
    restarted = Page(bundle.folder, can_edit_workbooks=False)
    restarted.ask(*dict(restarted.buttons("backups"))["Go back"])
    assert restarted.contents() == before


def test_saving_an_unchanged_game_does_nothing(bundle):
    before = bundle.contents()
    assert bundle.save("A", GAMES[0])["notes"] == []
    assert bundle.contents() == before and not bundle.service.folder.history.changes


def test_a_result_is_entered_and_a_bye_removed_in_a_workbook_of_pairings(page):
    abandekit.pair(abandekit.event(page.folder, players=["A", "B", "C"], system="swiss", rounds=2))
    abandekit.write(abandekit.read(page.folder / "round-1.csv"), page.folder / "round-1.xlsx")
    (page.folder / "round-1.csv").unlink()
    for kind, field in (("pairing", "table"), ("bye", "name")):
        page = Page(page.folder, can_edit_workbooks=False)
        form = next(form for _, form in page.buttons("round") if field in (form or ()))
        if kind == "pairing":
            answer = page.ask("set_result", {"seen": form["table"], "result": "1-0"})
        else:
            answer = page.ask("set_bye", {"round": 1, "name": form["name"], "kind": "none"})
        assert [game.tags["Result"] for game in page.games()] == (["1-0"] * 2 if kind == "pairing" else ["*"])
        assert "round-1.xlsx.converted.agn" in page.contents()
        page.undo(answer["change"])


def test_an_unreadable_row_stays_invalid_in_the_converted_copy(page):
    from openpyxl import Workbook

    workbook = Workbook()
    for row in (["White", "Black", "Result"], ["A", "B", "1-0"], ["C,D,0-1 d4 1. d5"]):
        workbook.active.append(row)
    workbook.save(page.folder / "a.xlsx")
    page = Page(page.folder, can_edit_workbooks=False)
    tally = page.region("tally")
    page.ask("rename", {"old": "A", "new": "Z"})
    assert page.region("tally") == tally and "1 invalid" in tally
    assert "cell A3" in page.ask("text", {"file": "a.xlsx.converted.agn"})["text"]

"""Reading event.yaml, creating it from entry lists, and its effect on the standings."""

import base64
import io
import json
import shutil

import openpyxl
import pytest
import yaml

import abandekit
from abandekit.tournament.event_folder import EventFolder
from abandekit.workbench.service import Service
from tests.support import DATA, RECORDS, run, run_json, zipped

FAULTS = DATA / "event"
TYPED = """\
# Our open
Title: Spring Open   # as on the poster
tie-breaks: wins, buchholz
players:
  - Player A   # the holder
  - {name: Player B, rating: 1620, also: [Playr B]}
  # the guests
  - name: Player C
    absent: 2
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "event").mkdir()
    (tmp_path / "event" / "event.yaml").write_text(TYPED)
    return tmp_path / "event"


def stated(folder):
    return yaml.safe_load((folder / "event.yaml").read_text(encoding="utf-8"))


def test_event_yaml_sets_the_tiebreaks_unless_an_option_overrides_them(folder, tmp_path):
    (folder / "games.csv").write_text("Round,White,Black,Result\n1,player a,Playr B,0-1\n1,Player C,bye,\n")
    (tmp_path / "event.zip").write_bytes(zipped({path.name: path.read_bytes() for path in folder.iterdir()}))
    for path in (folder, folder / "games.csv", tmp_path / "event.zip"):
        status, table = run_json("standings", path)
        assert (status, table["tiebreaks"], table["warnings"]) == (0, ["wins", "buchholz"], [])
        assert [row["player"] for row in table["standings"]] == ["Player C", "Player B", "Player A"]
        assert abandekit.standings(abandekit.read(path)).as_dict() == table
    assert run("standings", folder).stdout.startswith("Spring Open\n")
    assert run_json("standings", folder, "--tiebreaks", "direct")[1]["tiebreaks"] == ["direct"]
    assert run("validate", folder).exit_code == 0


def test_an_event_yaml_that_contains_games_is_read_as_games(tmp_path):
    run("convert", RECORDS / "rulebook-game.agn", "-o", tmp_path / "event.yaml")
    before = (tmp_path / "event.yaml").read_bytes()
    assert "52 legal plies" in run("validate", tmp_path).stdout
    assert "contains games" in run("event", tmp_path, "--rounds", 3).stderr
    assert (tmp_path / "event.yaml").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: A\nround: 5", "line 2: there is no key 'round'; the nearest is rounds"),
        ("rounds: five", "line 1: rounds must be a whole number from 1 to 99, not 'five'"),
        ("rounds: 5\n\nrounds: 6", "line 1: rounds is given more than once"),
        ("\nsystem: knockout", "line 2: the system must be swiss, round-robin or double-round-robin"),
        ("tiebreaks: [wins, luck]", "line 1: a tie-break must be direct"),
        ("board: round", "line 1: the board for Abande"),
        ("title: Cup: 2026", "line 1: this is not valid YAML"),
        ("title: Open #3", "line 1: YAML would read #3 as a comment; put the whole text in quotes"),
        ("players:\n- A\n- Team #12", "line 3: YAML would read #12 as a comment"),
        ("players:\n- name: A\n  category: Class #1", "line 3: YAML would read #1 as a comment"),
        ("rounds 5", "line 1: each line must have a key"),
        ("players: A, B", "line 1: players must be a list"),
        ("players:\n- A\n- a", "line 3: 'a' is on the list already, as a name of A"),
        ("players:\n- A\n- {name: B, also: [A]}", "line 3: 'A' is on the list already"),
        ("players:\n- {name: Doe, Jo}", "line 2: there is no key 'Jo'; if it is part of a name"),
        ("players:\n- {name: A, rating:5}", "line 2: there is no key 'rating:5'; a colon needs a space"),
        ("players:\n  - A\n   - B", "line 2: this name runs on into the next line"),
        ("players:\n\t- A", "line 2: the line begins with a tab"),
        ("players:\n- {rating: 5}", "line 2: a player needs a name"),
        ("players:\n- name: A\n  absent: [1, x]", "line 3: absent must be a whole number"),
        ("players:\n- {name: A, from: 3, until: 2}", "line 2: A plays from round 3"),
    ],
)
def test_a_wrong_entry_gets_its_line_and_cause(folder, text, message):
    (folder / "event.yaml").write_text(text)
    result = run("standings", folder)
    assert result.exit_code == 2 and f"event.yaml, {message}" in result.stderr


@pytest.mark.parametrize("command", [["pair"], ["publish", "-o", "site"], ["event", "--language", "de"]])
def test_a_wrong_entry_stops_the_commands_that_write(folder, command, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "event.yaml").write_text("rounds: five")
    result = run(command[0], folder, *command[1:])
    assert result.exit_code == 2 and "event.yaml, line 1: rounds must be" in result.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["rounds: five"]


def test_a_number_sign_is_text_in_quotes_and_a_comment_after_them(folder, tmp_path):
    abandekit.event(tmp_path / "made", title="Open #3", players=["Team #1", "Team #2"])
    assert run("pair", tmp_path / "made").stdout.startswith("Open #3, Round 1")
    (folder / "event.yaml").write_text(
        'title: "Open #3" #4 is next\nrounds: 1 #2 are too many\nplayers:\n- A # 1\n- {name: B} #2'
    )
    assert run("pair", folder).stdout.startswith("Open #3, Round 1")


def test_changes_are_made_in_place(folder):
    (folder / "games.csv").write_text("Round,White,Black,Result\n1,Player A,Player B,0-1\n")
    players = [
        {"name": "player a", "rating": 1500},
        {"name": "Player C", "absent": None, "until": 3},
        "No, Dr.",
    ]
    assert abandekit.event(folder, title="Summer: 1", rounds=4, players=players).notes == [
        "entered late, from round 2: No, Dr."
    ]
    run("edit", folder, "--rename", "Player B=Player Z")
    assert (folder / "event.yaml").read_text() == (
        TYPED.replace("Spring Open", '"Summer: 1"')
        .replace("- Player A", "- {name: Player A, number: 2, rating: 1500}")
        .replace("Player B,", "Player Z,")
        .replace("[Playr B]", "[Playr B, Player B], number: 1")
        .replace(
            "absent: 2\n", 'number: 3\n    until: 3\n  - {name: "No, Dr.", from: 2, number: 4}\nrounds: 4\n'
        )
    )
    before = stated(folder)
    assert (
        "rounds must be a whole number" in run("event", folder, "--rounds", 0).stderr
        and stated(folder) == before
    )


@pytest.mark.parametrize("start", ["", "# Ours", "title: X", "players:\nrounds: 3\n", "players: []\r\n"])
def test_players_can_be_added_to_a_file_of_any_layout(tmp_path, start):
    (tmp_path / "event.yaml").write_bytes(start.encode())
    names = ["Yes", "1860", "Łukasz #1", "- [x]"]
    abandekit.event(tmp_path, players=names)
    assert stated(tmp_path)["players"] == names


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


FULL = [{"name": "Jo Müller", "rating": 1620, "club": "Nord", "category": "U18"}, "Al Re"]
SHEET = [["Spieler", "Elo", "Club", "Kategorie"], ["Jo Müller", 1620, "Nord", "U18"], ["Al Re", 0]]
RATED = [{"name": "Jo Müller", "rating": 1620}, "Al Re"]


@pytest.mark.parametrize(
    ("name", "content", "players"),
    [
        ("a.csv", "No,Name,Rating,Club,Category\n1,Jo Müller,1620,Nord,U18\n\n2,Al Re,,,\n3,,,,", FULL),
        ("a.csv", "Meldeliste\n\nName;Vorname;DWZ;Verein;Klasse\nMüller;Jo;1620-23;Nord;U18\nRe;Al;-", FULL),
        ("a.txt", "COGNOME\tNOME\tELO\tCIRCOLO\tCAT.\nMüller\tJo\t1.620\tNord\tU18\nRe\tAl\nTotale: 2", FULL),
        ("a.xlsx", workbook(["Players"], [], *SHEET), FULL),
        ("a.txt", "Name        Elo\nJo Müller   1620\nAl Re       -", RATED),
        ("a.txt", "Spring Open\n1. Jo Müller (1620)\n2) Al Re", RATED),
        ("a.csv", "1,Jo Müller,1620\n2,Al Re,", RATED),
        ("a.txt", "Teilnehmer:\nMüller, Jo\nRe, Al", ["Müller, Jo", "Re, Al"]),
        ("a.csv", 'Name\n"Müller, Jo"\n"Re, Al"'.encode("utf-16"), ["Müller, Jo", "Re, Al"]),
        ("a.csv", "Name,Surname,Elo,DWZ\nJo,Müller,,1620\nAl,Re\nAverage,,1620\nWaiting list\nEd,Fox", RATED),
        ("a.csv", "Name;Nachname\nMartina;Martin\nJo Re;Re", ["Martina Martin", "Jo Re"]),
        ("a.txt", "Championship 2026\nJo\nAl\nStand: 3. Mai", ["Jo", "Al"]),
        ("a.txt", "Our Cup\n\nJo\nAl\nEd", ["Jo", "Al", "Ed"]),
    ],
    ids=range(13),
)  # fmt: skip
def test_entry_lists_as_clubs_keep_them(tmp_path, name, content, players):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert run("event", tmp_path / "event", "--players", tmp_path / name).exit_code == 0
    entries = [
        {"name": entry} if isinstance(entry, str) else entry
        for entry in stated(tmp_path / "event")["players"]
    ]
    assert all(entry["name"].endswith(entry.pop("surname", "")) for entry in entries)
    assert entries == [{"name": entry} if isinstance(entry, str) else entry for entry in players]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name,Rating\nA,good", "row 2 has 'good' for a rating"),
        ("Name,Rating\n,1500", "row 2 has no name"),
        ("Name,Club\nDoe, Jo,North", "row 2 has more cells than the header"),
        ("A;North;Junior", "below a header"),
        ("Name\nA\na", "has 'a' twice"),
        ("White,Black,Result\nA,B,1-0", "contains results"),
        ("Name,Rating", "lists no player"),
    ],
)
def test_a_list_that_is_unclear_is_refused(tmp_path, content, cause):
    (tmp_path / "list.csv").write_text(content)
    result = run("event", tmp_path / "event", "--players", tmp_path / "list.csv")
    assert result.exit_code == 2 and cause in result.stderr and not (tmp_path / "event").exists()


def test_hidden_rows_are_not_entered(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Name", "Rating"], *([f"Player {letter}", 1500] for letter in "ABCDE")]:
        book.active.append(row)
    for number in (2, 4, 6, 9):
        book.active.row_dimensions[number].hidden = True
    book.save(tmp_path / "list.xlsx")
    event = abandekit.event(tmp_path / "event", players=tmp_path / "list.xlsx")
    assert [player.name for player in event.players] == ["Player B", "Player D"]
    assert [note.endswith("it is hidden") for note in event.notes] == [True] * 3


WINDOWS_LIST = "Name;Phone\nPlayer A;x\nJo Müller;y\n".encode("cp1252")


def test_advice_names_options_in_the_command_and_arguments_in_the_library(folder, tmp_path):
    (tmp_path / "list.csv").write_bytes(WINDOWS_LIST)
    printed = run("event", folder, "--players", tmp_path / "list.csv").stderr
    assert "use --withdraw" in printed and "with --encoding" in printed and "`" not in printed
    notes = " ".join(abandekit.event(folder, players=tmp_path / "list.csv").notes)
    assert "use `withdraw`" in notes and "with `encoding`" in notes


def test_the_workbench_shows_the_notes_of_an_entry_list_without_advice(folder):
    upload = {"name": "list.csv", "content": base64.b64encode(WINDOWS_LIST).decode()}
    markup = Service(folder).answer("set_event", json.dumps({"entries": upload}))["form"]["markup"]
    assert "read as Windows-1252" in markup and "columns are not used: Phone" in markup
    assert "encoding" not in markup and (folder / "event.yaml").read_text() == TYPED


def test_a_change_that_fails_makes_no_note(folder):
    result = run("event", folder, "--withdraw", "Player A", "--absent", "Nobody=2")
    assert result.exit_code == 2 and "withdraws" not in result.stderr
    assert "note: Player A withdraws" in run("event", folder, "--withdraw", "Player A").stderr


def test_the_event_command_reads_the_folder_once_and_prints_what_it_saved(folder, monkeypatch):
    run("pair", folder)
    reads, read = [], EventFolder.read
    monkeypatch.setattr(EventFolder, "read", lambda self: reads.append(self) or read(self))
    changed = run("event", folder, "--add", "Player D", "--withdraw", "Player C", "--rounds", 3)
    assert len(reads) == 1 and "from round 2" in changed.stdout
    assert changed.stdout == run("event", folder).stdout


def test_an_entry_list_among_the_games_is_skipped_with_a_note(tmp_path):
    folder = shutil.copytree(FAULTS / "entry-list", tmp_path / "event")
    (folder / "names.txt").write_text("Player A\nPlayer B\nPlayer C\n")
    result = run("publish", folder, "-o", tmp_path / "site")
    assert result.exit_code == 0 and result.stderr.count("lists players, and no games") == 2


def test_warnings_without_a_plan():
    assert run_json("standings", FAULTS / "missing-sheet.csv")[1]["warnings"] == [
        "Player A and Player C have no record in round 2, so a scoresheet may be missing"
    ]
    assert run_json("standings", FAULTS / "rematch.csv")[1]["warnings"] == [
        "Player A and Player B meet in rounds 1 and 3, but a Swiss has no rematch",
        "Player G has a bye in rounds 1 and 2, but a Swiss gives nobody a second bye",
    ]


def test_a_stated_absence_is_no_warning(tmp_path):
    shutil.copy(FAULTS / "missing-sheet.csv", tmp_path)
    abandekit.event(tmp_path, players=tmp_path, rounds=2)
    abandekit.event(tmp_path, players=[{"name": "Player A", "absent": [2]}, {"name": "Player H", "until": 2}])
    assert run_json("standings", tmp_path)[1]["warnings"] == [
        "Player H has a game in round 3, but is listed as not playing then",
        "there are games of round 3, but the event has 2 rounds",
        "Player C has no record in round 2, so a scoresheet may be missing;"
        " if no scoresheet is missing, enter the absence, late entry or withdrawal in the list of players",
    ]


def test_a_rank_that_the_tiebreak_columns_do_not_show_is_explained(tmp_path):
    reason = "Club C is above Club A by direct encounter, applied again to Club A and Club C alone: 1 to 0."
    assert reason in run("standings", FAULTS / "direct-encounter-twice.csv").stdout
    run("publish", FAULTS / "direct-encounter-twice.csv", "-o", tmp_path)
    for page in (tmp_path / "index.html", *tmp_path.glob("players/club-[ac]-*")):
        assert reason in page.read_text(encoding="utf-8")

"""Running an event: second scoresheets, byes, round robins, entry lists, and a director's corrections."""

import random
import re
import shlex
import shutil
from itertools import combinations
from pathlib import Path

import pytest
import yaml

import abandekit
from abandekit import AbandekitError, Record
from tests.events import enter_results
from tests.support import DATA, RULEBOOK, run, run_json
from tests.tournament.test_pairing import checked, files_in, pdf_text

FAULTS = DATA / "faults"


@pytest.fixture(autouse=True)
def faults(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FAULTS / "events", tmp_path / "events"))


def points(folder, tiebreak=None):
    rows = abandekit.standings(abandekit.read(folder), tiebreaks=tiebreak).rows
    return {row.player[-1]: row.tiebreaks[tiebreak] if tiebreak else row.points for row in rows}


def pairs(games):
    return [game["white"][-1] + game["black"][-1] for game in games]


def paired(folder, *options):
    status, pairings = run_json("pair", folder, *options)
    assert status == 0
    return pairs(pairings["games"])


def append(file, text):
    Path(file).write_text(Path(file).read_text() + text)


def new_event(system, names="ABCD", **settings):
    return abandekit.event("new", players=list(names), system=system, **settings)


@pytest.mark.parametrize("folder", ["sheet-colours-swapped", "sheet-round-and-table", "sheet-other-title"])
def test_a_second_sheet_that_agrees_counts_once_and_gets_no_remark(folder):
    result = run("standings", folder)
    assert (result.exit_code, result.stderr, points(folder)) == (0, "", {"A": 1, "B": 0, "C": 1, "D": 0})


@pytest.mark.parametrize("round", ["1/3", "1 (Tisch 2)", "Table 2, round 1", ""])
def test_a_sheet_goes_to_its_pairing_however_its_round_is_written(round):
    sheet = Record({"Round": round, "Table": "2", "White": "player d", "Black": "Player C", "Result": "0-1"})
    abandekit.write(sheet, "sheet-other-title/more.agn")
    assert points("sheet-other-title", "score-difference") == {"A": 1, "B": -1, "C": 10, "D": -10}


def test_the_score_and_the_moves_come_from_different_records():
    assert points("sheet-without-score", "score-difference") == {"A": 10, "C": 1, "B": -10, "D": -1}
    abandekit.publish(abandekit.event("sheet-without-score"), "site")
    game = next(abandekit.read("site/games.agn"))
    assert (game.tags["Score"], len(game.plies), abandekit.validate(game).valid) == ("20:10", 3, True)


def with_full_sheet(folder="sheet-without-score"):
    tags = {"Round": "1", "White": "Player A", "Black": "Player B"}
    abandekit.write(Record.from_moves(RULEBOOK, tags | {"Result": "1-0"}), f"{folder}/sheet.agn")
    return folder


def test_the_complete_sheet_gives_the_score_and_the_difference_is_named():
    folder = with_full_sheet()
    assert points(folder, "score-difference")["A"] == 1
    assert "gives the score 20:10, not 14:13" in run("standings", folder).stderr


def test_an_invalid_second_scoresheet_does_not_change_the_exit_status():
    Path("sheet-without-score/sheet.agn").write_text(
        '[Round "1"] [White "Player A"] [Black "Player B"] d4 d4'
    )
    result = run("standings", "sheet-without-score")
    assert (result.exit_code, points("sheet-without-score")["A"]) == (
        0,
        1,
    ) and "has an error" in result.stderr


@pytest.mark.parametrize(("side", "expected"), [("A", (1, 1)), ("B", (0, 0))])
def test_either_side_of_a_dispute_can_be_chosen_by_the_command_that_is_offered(side, expected):
    folder = with_full_sheet()
    run("edit", Path(folder, "round-1.csv"), "--game", 1, "--set", "Result=0-1", "--unset", "Score")
    assert points(folder)["A"] == points(folder)["B"] == 0
    command = re.search(f"a win for Player {side}.*abandekit (.*)", run("standings", folder).stderr)[1]
    assert run(*shlex.split(command.replace("\\", "/"))).exit_code == 0
    assert (points(folder)["A"], points(folder, "score-difference")["A"]) == expected
    assert run("standings", folder).stderr == ""


def test_an_overruled_score_adds_nothing_to_the_score_difference():
    run("edit", "sheet-without-score/round-1.csv", "--game", 1, "--set", "Result=0-1", "--set", "Ruling=Late")
    assert (points("sheet-without-score")["B"], points("sheet-without-score", "score-difference")["B"]) == (
        1,
        0,
    )


def test_a_result_is_corrected_and_a_sheet_is_overruled_only_by_a_ruling():
    folder = with_full_sheet()
    assert (
        run("result", folder, 1, 2, "0-1", "--score", "9:12").stdout
        == "Round 1, Player C vs Player D: 0-1 9:12\n"
    )
    before, refusal = files_in(Path(folder)), run("result", folder, 1, "Player B", "0-1")
    assert (refusal.exit_code, files_in(Path(folder))) == (2, before) and "ruling" in refusal.stderr
    assert run("result", folder, 1, "Player B", "0-1", "--ruling", "Phone rang").exit_code == 0
    assert points(folder) == {"A": 0, "B": 1, "C": 0, "D": 1}
    assert run("result", folder, 1, 1, "1-0").exit_code == 0
    assert (points(folder)["A"], run("standings", folder).stderr) == (1, "")


def test_a_game_that_the_pairings_do_not_have_does_not_count():
    abandekit.write(
        Record({"Round": "1", "White": "Player A", "Black": "Playr C", "Result": "1-0"}), "postponed/x.agn"
    )
    status, table = run_json("standings", "postponed")
    assert ([game["reason"] for game in table["left_out"]], len(table["standings"])) == (["unpaired"], 4)
    assert (status, points("postponed")["A"]) == (0, 1)


def test_pair_writes_the_default_system_into_event_yaml():
    event = new_event(None, rounds=3)
    for number in (1, 2, 3):
        abandekit.pair(event)
        enter_results(event.folder, random.Random(0), number)
    assert (
        abandekit.standings(event).system
        == yaml.safe_load(Path("new/event.yaml").read_text())["system"]
        == "swiss"
    )


def test_without_a_number_of_rounds_no_round_is_paired_as_the_last():
    event = new_event("swiss")
    abandekit.pair(event)
    enter_results(event.folder, random.Random(0), 1)
    assert "\n142 3\n" in run("standings", "new", "--format", "trf").stdout


def test_a_round_robin_waits_for_no_result():
    assert paired("postponed") == ["CD", "BA"]
    assert pairs(run_json("standings", "postponed")[1]["to_be_played"]) == ["CB", "CD", "BA"]


@pytest.mark.parametrize("folder", ["new-rating-round-robin", "new-rating-swiss"])
def test_a_new_rating_moves_no_pairing(folder):
    expected = paired(folder, "--dry-run")
    assert run("event", folder, "--players", FAULTS / "lists" / f"{folder}.csv").exit_code == 0
    assert paired(folder) == expected


def test_a_late_entrant_in_a_swiss_is_inserted_by_rating():
    event = abandekit.event("new-rating-swiss", players=[{"name": "Player A", "rating": 1400}])
    event.add_player("Player K", rating=1820)
    assert "".join(player.name[-1] for player in event.players) == "AKBCDEFGHIJ"


def test_a_late_entrants_missed_game_is_listed_and_can_be_entered():
    folder = "late-entry-round-robin"
    assert pairs(run_json("standings", folder)[1]["to_be_played"]) == ["DA"]
    assert run("result", folder, 1, "Player D", "1-0").exit_code == 0
    table = run_json("standings", folder)[1]
    assert (table["to_be_played"], table["warnings"], points(folder)["D"]) == ([], [], 2)


@pytest.mark.parametrize("system", ["round-robin", "double-round-robin"])
@pytest.mark.parametrize("names", ["ABC", "ABCD", "ABCDE", "ABCDEF"])
@pytest.mark.parametrize("ahead", [False, True])
def test_everyone_plays_everyone_after_a_late_entry(system, names, ahead):
    event = new_event(system, names)
    abandekit.pair(event, all=ahead)
    event.add_player("Z")
    if not ahead:
        abandekit.pair(event, all=True)
    games = [
        tuple(table.players.values()) for tables in event.rounds.values() for table in tables if not table.bye
    ]
    expected = [*combinations(names + "Z", 2)] * (2 if "double" in system else 1)
    assert sorted(tuple(sorted(game)) for game in games) == sorted(expected) and len(set(games)) == len(games)
    assert event.warnings == []


@pytest.mark.parametrize("size", [4, 6, 8, 10])
def test_a_double_round_robin_gives_nobody_one_colour_three_times(size):
    event = new_event("double-round-robin", "ABCDEFGHIJ"[:size])
    assert len(run_json("pair", "new", "--all")[1]["rounds"]) == 2 * (size - 1)
    tables = [table for tables in event.rounds.values() for table in tables]
    for player in event.players:
        colours = "".join(
            side[0] for table in tables for side, name in table.players.items() if name == player.name
        )
        assert len(colours) == 2 * (size - 1) and "WWW" not in colours and "BBB" not in colours


def test_the_points_for_the_allotted_bye_can_be_changed():
    append("allotted-bye-halved/event.yaml", "bye: 0.5\n")
    assert run_json("pair", "allotted-bye-halved")[1]["byes"][0][-1] in "ABC"
    event = abandekit.event("allotted-bye-halved", bye=1)
    assert points(event.folder)["E"] == 1


def test_an_early_withdrawal_is_annulled_if_the_event_says_so():
    assert points("early-withdrawal") == {"A": 1.5, "B": 1.5, "C": 2, "D": 1}
    append("early-withdrawal/event.yaml", "withdrawals: annul\n")
    assert points("early-withdrawal") == {"A": 1.5, "C": 1, "B": 0.5}
    assert run("publish", "early-withdrawal", "-o", "site").exit_code == 0
    assert "The games of Player D are annulled" in Path("site/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("ahead", [False, True])
def test_a_withdrawal_from_a_round_robin_forfeits_the_other_games_until_it_is_taken_back(ahead):
    event = new_event("round-robin")
    abandekit.pair(event, all=ahead)
    event.set_result(1, "D", "1-0")
    assert run("event", "new", "--withdraw", "D").exit_code == 0
    if not ahead:
        abandekit.pair(event, all=True)
    assert points("new") == {"A": 0, "B": 1, "C": 1, "D": 1}
    assert run("event", "new", "--reinstate", "D").exit_code == 0
    assert (points("new")["B"], len(run_json("standings", "new")[1]["to_be_played"])) == (0, 5)


def test_each_kind_of_bye_has_its_sign_in_the_trf():
    event = abandekit.event("granted-bye", players=["E", "F"], half_point={"E": [1, 2]}, absent={"F": [1, 2]})
    abandekit.event(event, date="6.-7.3.2027", place="Town Hall", arbiter="Player Z")
    abandekit.pair(event)
    event.set_result(1, 1, "1-0")
    run("standings", event.folder, "-o", "a.trf")
    lines = Path("a.trf").read_text().splitlines()
    assert [line[-1] for line in lines if "0000 -" in line] == ["F", "U", "H", "Z"]
    expected = [
        "022 Town Hall",
        "042 2027/03/06",
        "052 2027/03/07",
        "102 Player Z",
        "240 H 002 0005",
        "240 Z 002 0006",
    ]
    assert set(expected) <= set(lines) and checked("tiebreakchecker", "a.trf", "-s", "-n", "1")[0] == 0
    assert "Tournament Report File" in run("standings", "a.trf").stderr


def test_the_trf_has_no_opponents_without_a_result():
    event = new_event("swiss", rounds=3)
    abandekit.pair(event)
    event.set_result(1, 1, "1-0")
    result = run("standings", "new", "--format", "trf")
    assert not re.search(r"\d [wb] ", result.stdout) and "still lacks results" in result.stderr


def test_date_place_and_arbiter_are_on_every_printout_and_page():
    event = new_event("swiss", rounds=2, date="2027-03-06", place="Town Hall", arbiter="Player Z")
    abandekit.pair(event, wall_list="wall.pdf")
    abandekit.scoresheet("sheets.pdf", event=event)
    event.set_result(1, 1, "1-0")
    abandekit.final_report(event, "report.pdf")
    abandekit.publish(event, "site")
    texts = [
        *map(pdf_text, Path().glob("*.pdf")),
        *(page.read_text("utf-8") for page in Path("site").rglob("*.html")),
    ]
    assert len(texts) == 9 and all("2027-03-06 · Town Hall · Arbiter: Player Z" in text for text in texts)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-06 to 2027-03-07",
        "2027-03-06/2027-03-07",
        "6–7 March 2027",
        "6.3.2027-7.3.2027",
        "6 March - 7 March 2027",
    ],
)
def test_a_range_of_days(text):
    new_event("swiss", date=text)
    assert "042 2027/03/06\n052 2027/03/07\n" in run("standings", "new", "--format", "trf").stdout


def test_files_without_games_block_nothing():
    shutil.copy("stray-files/event.yaml", "stray-files/event (conflicted copy).yaml")
    Path("stray-files/times.txt").write_text("Round 2 starts at 14:00. Bring 3 boards")
    for command in (["pair"], ["standings"], ["publish", "-o", "site"]):
        result = run(command[0], "stray-files", *command[1:])
        assert (
            result.exit_code,
            result.stderr.count("contains no game"),
            result.stderr.count("notes.txt"),
        ) == (
            0,
            4,
            1,
        )


def test_a_mistyped_round_is_refused_with_its_row():
    result = run("pair", "round-mistyped")
    assert result.exit_code == 1 and "results.csv, game 2" in result.stderr


@pytest.mark.parametrize("name", ["Null", "Team #A", "&Co", "!Bang Club", "#A", "{name: A, also: [&B]}"])
def test_a_name_that_yaml_would_change_is_refused_with_its_line(name):
    Path("names-like-yaml/event.yaml").write_text(f"players:\n  - Player B\n  - {name}\n")
    result = run("event", "names-like-yaml")
    assert result.exit_code == 2 and "line 3" in result.stderr and "quotes" in result.stderr


def test_a_name_with_a_control_character_stays_one_player():
    event = new_event("swiss", ["A\x07B", "C"])
    abandekit.pair(event)
    assert (len(event.players), event.warnings) == (2, [])


def test_an_event_file_in_another_encoding_gets_a_note_and_a_backup():
    Path("postponed/event.yaml").write_bytes(
        original := "title: Grün\nplayers: [Player A]\n".encode("cp1252")
    )
    notes = " ".join(abandekit.event("postponed", place="Łódź").notes)
    assert "Windows-1252" in notes and Path("postponed/event.yaml.bak").read_bytes() == original


def test_impossible_settings_are_reported_immediately():
    assert "round 4 cannot be paired" in run("event", "granted-bye", "--rounds", 4).stderr
    assert "there is no round 9" in run("event", "granted-bye", "--absent", "Player B=9").stderr
    assert "Buchholz" in run("standings", "postponed", "--tiebreaks", "buchholz").stderr


def test_too_few_rounds_for_a_round_robin_are_named():
    assert "its 6 players need 5" in abandekit.pair(new_event("round-robin", "ABCDEF", rounds=4)).warnings[0]


def test_renaming_game_by_game_also_renames_the_player_in_event_yaml():
    for record in list(abandekit.read("early-withdrawal")):
        abandekit.save(abandekit.edit(record, rename={"Player A": "Player Z"}))
    assert [player.name[-1] for player in abandekit.event("early-withdrawal").players] == list("ZBCD")


def test_an_old_name_can_be_given_to_another_player():
    event = abandekit.event("postponed")
    event.rename_player("Player A", "Player Z")
    event.rename_player("Player B", "Player A")
    event.add_player("Player B")
    assert "".join(player.name[-1] for player in event.players) == "ZACDB" and points("postponed")["Z"] == 1


def test_two_entries_of_one_player_are_merged_but_not_two_players():
    Path("pile").mkdir()
    Path("pile/a.csv").write_text(
        "Round,White,Black,Result\n1,Jo Müller,B,1-0\n1,C,D,1-0\n2,C,Jo Mueller,0-1\n2,B,D,1-0\n"
    )
    event = abandekit.event("pile", players="pile")
    assert any("spelled two ways" in warning for warning in event.warnings)
    with pytest.raises(AbandekitError, match="both paired in round 1"):
        event.merge_players("Jo Müller", "D")
    event.merge_players("Jo Mueller", "Jo Müller")
    assert (event.warnings, len(event.players), abandekit.standings(event).rows[0].points) == ([], 4, 2)


def test_a_record_that_pair_gives_can_be_saved():
    abandekit.save(abandekit.pair(new_event("swiss")).records[0].with_tags(Result="0-1"))
    assert points("new")["A"] == 1


def test_a_round_is_taken_back_only_without_a_result():
    event = new_event("swiss", "ABCDE")
    event.set_bye(1, "A", "requested")
    before = files_in(event.folder)
    abandekit.pair(event)
    event.set_result(1, 1, "1-0")
    assert "has a result" in run("pair", "new", "--undo").stderr
    event.set_result(1, 1, "*")
    assert run("pair", "new", "--undo").stdout == "round 1 is taken back\n"
    assert files_in(event.folder) == before


def test_seats_and_byes_are_corrected_with_a_warning():
    event = new_event("swiss", "ABCDEF", rounds=3, half_point={"F": [1, 2]})
    abandekit.pair(event)
    enter_results(event.folder, random.Random(1), 1)
    (resting,) = set(abandekit.pair(event).as_dict()["byes"]) - {"F"}
    assert "second bye" in event.exchange_seats(2, "E", resting)[0]
    with pytest.raises(AbandekitError, match="not allotted"):
        event.exchange_seats(2, "F", "A")
    opponent_of_c = next(min(table.pair - {"C"}) for table in event.rounds[2] if "C" in table.pair)
    assert (
        "A and C meet in rounds 1 and 2"
        in run("pair", "new", "--round", 2, "--exchange", "A", opponent_of_c).stderr
    )
    event.add_player("G")
    assert run("pair", "new", "--round", 2, "--seat", "E", "G").exit_code == 0
    assert [table.state for table in event.rounds[2]] == ["to-be-played"] * 3 + ["coming-bye"]


def test_tables_with_equal_points_go_by_the_higher_ranked_player():
    event = new_event("swiss", [f"P{number}" for number in range(20)], rounds=5)
    for number in range(1, 6):
        before = {row.player: (-row.points, int(row.player[1:])) for row in abandekit.standings(event).rows}
        seats = [
            sorted(before[game[side]] for side in ("white", "black"))
            for game in abandekit.pair(event).as_dict()["games"]
        ]
        assert seats == sorted(seats, key=lambda pair: (pair[0][0], pair[1][0], pair[0][1]))
        enter_results(event.folder, random.Random(number), number)


def test_a_players_page_shows_an_absence_and_forwards_after_a_renaming():
    event = new_event("swiss", ["Ann", "Bob", "Cy", "Dee", "Eve"], rounds=4, absent={"Ann": 3})
    abandekit.pair(event)
    event.set_result(1, "Bob", "1-0")
    abandekit.publish(event, "site")
    (page,), (record,) = Path("site/players").glob("ann-*"), Path("site/games").glob("*bob*.agn")
    assert "Not paired" in page.read_text(encoding="utf-8")
    event.rename_player("Ann", "Zoe")
    event.rename_player("Bob", "Rob")
    for _ in range(2):
        abandekit.publish(event, "site")
        assert "players/zoe-" in page.read_text(encoding="utf-8") and '"Rob"' in record.read_text(
            encoding="utf-8"
        )


def test_the_list_by_name_goes_by_the_surname_column():
    Path("list.csv").write_text("First name,Surname\nAnn,Young\nZoe,van Berg\n")
    abandekit.pair(abandekit.event("new", players="list.csv"), wall_list="wall.html")
    by_name = Path("wall.html").read_text(encoding="utf-8").partition("By name")[2]
    assert by_name.index("Zoe") < by_name.index("Ann")


@pytest.mark.parametrize("name", ["swiss", "double-round-robin"])
def test_a_version_1_folder_keeps_its_standings_and_is_continued(name):
    folder = shutil.copytree(DATA / "version-1" / "events" / name, Path("old"))
    assert (
        run("standings", folder, "--format", "csv").stdout
        == (DATA / "version-1" / "events" / f"{name}.out").read_text()
    )
    event = abandekit.event(folder, players=[{"name": "Player 2", "rating": 2900}])
    while not abandekit.standings(event)._ranking.is_final:
        enter_results(folder, random.Random(1), abandekit.pair(event).round)
    games = [
        tuple(table.players.values()) for tables in event.rounds.values() for table in tables if not table.bye
    ]
    assert event.warnings == []
    assert len(games) == 18 if name == "swiss" else len(set(games)) == 6 * 5


@pytest.mark.parametrize(
    ("name", "players", "doubtful_rows"),
    [
        ("decimal-ratings.csv", "A1840 D1700 C1620 B950", []),
        ("first-and-last.csv", "A1840 B1700", []),
        ("footer.csv", "A1500 B1400", ["5", "6"]),
        ("waiting-list.csv", "A1500 B1400", ["4", "5"]),
        ("sections.csv", "C1800 A1500 B1400", ["2", "5"]),
        ("hidden-and-struck.xlsx", "A1800 D1500", ["3", "4"]),
        ("numbered-players.csv", "A1840 B1700", []),
        ("name-like-a-remark.csv", "Schnitt1500 B1400", []),
        ("gap-after-first.csv", "A0 B0 C0 D0", []),
    ],
)
def test_only_clear_entries_are_entered_and_the_other_rows_are_named(name, players, doubtful_rows):
    event = abandekit.event("new", players=FAULTS / "lists" / name)
    assert (
        " ".join(f"{player.name.removeprefix('Player ')}{player.rating}" for player in event.players)
        == players
    )
    assert re.findall(r"row (\d+), '.+?', is not entered", " ".join(event.notes)) == doubtful_rows


def test_a_list_that_cannot_be_trusted_is_refused_with_its_rows():
    assert (
        "row 2 has '1.84'"
        in run("event", "new", "--players", FAULTS / "lists" / "damaged-ratings.csv").stderr
    )
    Path("twice.csv").write_text("Name\nAnn Lee\nBo Re\nann lee\n")
    assert "rows 2 and 4" in run("event", "new", "--players", "twice.csv").stderr
    Path("polish.csv").write_bytes("Name\nŁukasz\n".encode("cp1250"))
    assert "Łukasz" in run("event", "new", "--players", "polish.csv", "--encoding", "cp1250").stdout


def swiss_after_round_1():
    event = new_event("swiss", "ABCDEFG", rounds=4)
    abandekit.pair(event)
    for table in (1, 2, 3):
        event.set_result(1, table, "1-0")
    return event


def seated(pairings):
    return {name for game in pairings.as_dict()["games"] for name in (game["white"], game["black"])}


def test_a_result_names_the_colours_as_paired_whatever_a_sheet_says():
    event = swiss_after_round_1()
    white, black = event.rounds[1][0].players.values()
    abandekit.write(Record.from_moves(RULEBOOK, {"Round": "1", "White": black, "Black": white}), "new/a.agn")
    event.set_result(1, 1, "1-0", ruling="The sheet has the names swapped")
    event.set_result(1, 1, "1-0")
    assert (points("new")[white], points("new")[black]) == (1, 0)


def test_a_game_played_early_or_a_lost_row_takes_no_game_from_a_round_robin():
    event = new_event("round-robin")
    abandekit.pair(event)
    abandekit.write(Record({"Round": "3", "White": "A", "Black": "C", "Result": "1-0"}), "new/early.agn")
    abandekit.pair(event, all=True)
    rows = Path("new/round-1.csv").read_bytes().splitlines(keepends=True)
    Path("new/round-1.csv").write_bytes(b"".join(rows[:-1]))
    assert (len(run_json("standings", "new")[1]["to_be_played"]), event.warnings) == (5, [])


def test_taking_back_a_round_lets_a_withdrawal_and_a_late_entry_take_effect():
    event = swiss_after_round_1()
    abandekit.pair(event)
    abandekit.event(event, withdraw="A", add="H")
    event.take_back_round()
    pairings = abandekit.pair(event)
    assert seated(pairings) | set(pairings.as_dict()["byes"]) == set("BCDEFGH")


def test_a_withdrawn_player_gets_no_bye_and_reinstating_restores_all():
    event = swiss_after_round_1()
    abandekit.event(event, add="H", half_point={"B": 2})
    event.set_bye(2, "A", "granted")
    before = event.players
    abandekit.event(event, withdraw=["A", "B", "H"])
    assert 2 not in event.rounds
    abandekit.event(event, reinstate=["A", "B", "H"])
    assert event.players == before and abandekit.pair(event).file.name == "round-2.csv"


def test_a_withdrawal_from_a_round_robin_leaves_no_game_open():
    event = new_event("round-robin", "ABCDE")
    abandekit.pair(event, all=True)
    event.set_result(5, "A", "1-0")
    event.add_player("Z")
    abandekit.event(event, withdraw=["A", "Z"])
    assert not {"A", "Z"} & set("".join(pairs(run_json("standings", "new")[1]["to_be_played"])))


def test_a_round_with_a_late_entrant_is_taken_back_and_paired_again():
    event = new_event("round-robin", "ABC")
    abandekit.pair(event, all=True)
    event.add_player("D")
    event.take_back_round()
    assert seated(abandekit.pair(event)) == set("ABCD")


def test_a_bye_replaces_an_earlier_bye_or_an_unplayed_game():
    event = swiss_after_round_1()
    event.set_bye(1, "G", "requested")
    assert points("new")["G"] == 0.5
    abandekit.event(event, absent={"G": 1})
    assert points("new")["G"] == 0
    white, black = abandekit.pair(event).records[0].tags["White"], event.rounds[2][0].players["Black"]
    assert f"{black} now has no game" in event.set_bye(2, white, "requested")[0]
    event.set_bye(2, black, "granted")
    assert (len(seated(abandekit.pair(event, round=2))), event.warnings) == (4, [])


@pytest.mark.parametrize(
    "text",
    [
        "Name,Current rating\nAnn Lee,1900\nJunior Section,\nBo Re,\n",
        "Name;Rating\nAnn Lee;1900\nBo Re;\n\nLast updated Friday;\nPlease pay at the desk;\n",
        "Name;Rating\nAnn Lee;1900\nBo Re;\nWithdrawn;\nCy Orr;1500\n",
        "Ann Lee, 1900\nBo Re, unrated\n",
        "1. Ann Lee (1900)\n2. Bo Re (n/a)\n",
    ],
)
def test_headings_footers_and_unrated_players(text):
    Path("list.csv").write_text(text)
    players = abandekit.event("new", players="list.csv").players
    assert [(player.name, player.rating) for player in players] == [("Ann Lee", 1900), ("Bo Re", 0)]


def test_two_lists_side_by_side_are_refused():
    Path("list.csv").write_text("Name;Rating;;Name;Rating\nAnn Lee;1900;;Bo Re;1500\n")
    assert "side by side" in run("event", "new", "--players", "list.csv").stderr

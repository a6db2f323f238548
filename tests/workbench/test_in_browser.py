"""The workbench as a director uses it, in Chromium against the real server."""

import re
import shutil
from functools import partial

import pytest

import abandekit
from tests.support import RECORDS, RULEBOOK, after, one, run, texts
from tests.workbench.served import PATIENCE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)

SAVE_NOW = """async () => {
  const { controller } = await import("./workbench/static/main.js");
  await controller.flush(controller.state.open);
}"""


def saved(tab, served, name="game-001.agn"):
    expect(tab.locator("#saved")).to_have_text(f"Saved in {name}")
    return list(abandekit.read(served.folder / name))


def new_game(tabs, served):
    tab = tabs(served.address + "#new")
    tab.get_by_label("Move", exact=True).click()
    return tab


def moves_shown(tab):
    return tab.locator("#moves a")


def tap(tab, *cells):
    for cell in cells:
        tab.locator(f'.target[data-target="{cell}"]').click()
        expect(tab.locator("#board")).to_have_attribute("aria-busy", "false")


def test_the_first_game_by_keyboard_alone(tabs, empty):
    tab = tabs(empty.address)
    tab.get_by_role("link", name="Enter the first game").press("Enter")
    expect(tab.locator('[name="White"]')).to_be_focused()
    tab.keyboard.type(f"Club B\nClub A\n{' '.join(RULEBOOK)}\n")
    expect(tab.locator('[name="Score"]')).to_have_value("14:13")
    (record,) = saved(tab, empty)
    assert texts(record.moves) == RULEBOOK
    assert record.tags == {"White": "Club B", "Black": "Club A", "Result": "1-0", "Score": "14:13"}
    tab.reload()
    expect(tab.get_by_label("Move", exact=True)).to_be_focused()
    tab.keyboard.press("Control+d")
    expect(tab.locator('[name="Result"]')).to_have_value("")
    tab.keyboard.press("Control+z")
    tab.get_by_role("link", name="Enter another game").click()
    expect(tab.locator('[name="White"]')).to_be_focused()
    tab.keyboard.type("club a\n")
    expect(tab.locator('[name="White"]')).to_have_value("Club A")
    tab.get_by_role("link", name="All games").click()
    expect(tab.locator("#standings tbody tr").first).to_contain_text("1Club B1")


def test_moves_by_clicks_on_every_kind_of_board(tabs, empty):
    games = [
        ("Hex", "d4 d5 e4 d5 d4 g1 c3", "d4 d5 e4 d5-d4 c3"),
        ("Snub", "a2 b1", "a2 b1"),
        ("Libre", "0,0 1,0 0,1 1,-1 0,1 1,0", "0,0 1,0 0,1 1,-1 0,1->1,0"),
        ("Abeo", "e5 e5 e7 a1 e2 e2 e1 e2", "e5 e7+a1 e2 e1xe2"),
    ]
    for number, (variant, cells, moves) in enumerate(games, 1):
        tab = new_game(tabs, empty)
        tab.locator('[name="variant"]').select_option(label=variant)
        expect(tab.locator("#board")).not_to_have_attribute("aria-busy", "true")
        tap(tab, *cells.split())
        expect(moves_shown(tab)).to_have_count(len(moves.split()))
        (record,) = saved(tab, empty, f"game-{number:03}.agn")
        assert record.moves == abandekit.Record.from_moves(moves, record.tags).moves
        report = abandekit.validate(record)
        free = [move for move in report.position.legal_moves() if move.kind == "place"]
        expect(tab.locator("#board .legal")).to_have_count(len(free) if report.valid else 0)
        tab.close()


def test_typing_past_errors_and_then_editing_any_move(tabs, empty):
    tab = new_game(tabs, empty)
    tab.keyboard.type("d4 1. d5 g1 ? c3 b2!? ")
    expect(tab.locator("#status")).to_contain_text("g1 touches no other piece")
    expect(tab.locator("#state")).to_have_text("Invalid")
    assert texts(saved(tab, empty)[0].moves) == ["d4", "d5", "g1", "?", "c3", "b2"]
    moves_shown(tab).nth(3).click()
    for key in ("Control+d", "F2"):
        tab.keyboard.press(key)
    tab.keyboard.type("e4 ")
    expect(tab.locator("#state")).to_have_text("Valid")
    moves_shown(tab).last.click()
    tab.get_by_role("button", name="Insert").click()
    for count, move in enumerate(("c4 ", "e3 "), 6):
        tab.keyboard.type(move)
        expect(moves_shown(tab)).to_have_count(count)
    tab.locator("#undo").click()
    tab.locator("#undo").click()
    tab.get_by_role("button", name="Redo").click()
    tab.keyboard.press("ArrowLeft")
    tab.get_by_role("button", name="Variation").click()
    tab.keyboard.type("d3 d2 ")
    tab.get_by_label("Comment").fill("or {so}")
    tab.get_by_label("Mark", exact=True).select_option("?")
    assert saved(tab, empty) == [one("d4 d5 e4 c3 c4 (d3 d2? {or \\{so\\}}) b2!?")]
    for choice, content in (
        ("Game as YAML", b"or {so}"),
        ("Diagram as SVG", b'data-cell="d2"'),
        ("Viewer, as a web page", b"<!doctype"),
    ):
        tab.get_by_label("What to download").select_option(label=choice)
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download").click()
        assert content in download.value.path().read_bytes()


def test_a_null_move_and_the_comment_after_its_variation(tabs, empty):
    tab = new_game(tabs, empty)
    tab.keyboard.type("d4 d5 e4 (1... --) {And so}\n")
    expect(tab.locator("#moves .variation + .comment")).to_have_text("And so")
    moves_shown(tab).last.click()
    tab.keyboard.type("c3 -- d5-d4 ")
    expect(moves_shown(tab)).to_have_count(7)
    expect(tab.locator("#state")).to_have_text("Valid")
    assert saved(tab, empty) == [one("d4 d5 e4 (-- c3 -- d5-d4) {And so}")]
    for _ in range(4):
        tab.keyboard.press("Control+d")
    expect(moves_shown(tab)).to_have_count(3)
    assert saved(tab, empty) == [one("d4 d5 e4 {And so}")]


def test_the_winter_cup_from_slips_to_site(tabs, cup):
    before = (cup.folder / "round2.agn").read_text()
    tab = tabs(cup.address)
    expect(tab.locator("#tally")).to_have_text("15 games: 12 valid, 3 invalid")
    tab.get_by_role("button", name="Add files").click()
    shutil.copy(RECORDS / "second-sheets" / "round4.agn", cup.folder.parent / "second.agn")
    tab.get_by_label("Choose files").set_input_files(cup.folder.parent / "second.agn")
    expect(tab.locator("#message")).to_contain_text("Added 1 game as second.agn")
    for search, file in (("round2", "round2.agn"), ("round4", "round4.agn"), ("round 5", "round5.agn")):
        tab.get_by_label("Search").fill(search)
        tab.locator(".game", has_text="invalid").first.click()
        expect(tab.locator("#status")).to_contain_text("starts from")
        if file == "round4.agn":
            expect(tab.locator("#candidates .differs")).to_have_text(re.compile(r"9\.c3c2"))
        tab.get_by_role("button", name="Show on the board").first.click()
        expect(tab.locator("#previewing")).to_be_visible()
        tab.get_by_role("button", name=re.compile("Take (it|this guess)")).first.click()
        expect(tab.locator("#state")).to_have_text("Valid")
        saved(tab, cup, file)
        tab.get_by_role("link", name="All games").click()
    assert (
        (cup.folder / "round2.agn").read_text()
        == before.replace(" b3 6.", " b2 {repaired: written as b3} 6.", 1)
        != before
    )
    tab.get_by_role("button", name="Publish").click()
    with tab.expect_popup() as popup:
        tab.get_by_role("link", name="Open the site").click()
    popup.value.locator("#crosstable td a").first.click()
    popup.value.wait_for_url("**/games/*")
    popup.value.keyboard.press("End")
    expect(popup.value.get_by_role("status")).to_contain_text("wins")
    assert run("validate", cup.folder / "round4.agn", "--strict").exit_code == 0


def test_a_ruling_and_an_early_stop_are_entered_by_buttons(tabs, empty):
    (empty.folder / "a.csv").write_text(
        "White;Black;Result;Score;Moves\nA;B;1-0;;d4 g1\nC;D;0-1;12:17;d4 d5\n"
    )
    for index, button in ((1, "Let the result stand"), (2, "The scoresheet stops early")):
        tab = tabs(f"{empty.address}#file=a.csv&game={index}")
        tab.get_by_role("button", name=button).click()
        expect(tab.locator("#state")).to_have_text("Valid")
        if index == 1:
            expect(tab.locator('[name="Ruling"]')).to_be_focused()
            tab.keyboard.type("Seen after the game\n")
        records = saved(tab, empty, "a.csv")
    assert (records[0].tags["Ruling"], records[1].tags["Termination"]) == (
        "Seen after the game",
        "unrecorded",
    )


@pytest.mark.parametrize(
    ("choice", "files"),
    [
        ("Take the version in the file", ["d4 c3 *"]),
        ("Overwrite it with my version", ["d4 d5 *"]),
        ("Save my version as a new game", ["d4 c3 *", "d4 1. d5 *\n"]),
    ],
)
def test_a_change_from_another_tab_is_never_overwritten_unseen(choice, files, tabs, empty):
    (empty.folder / "a.agn").write_text("d4 *")
    mine, theirs = (tabs(empty.address + "#file=a.agn&game=1") for _ in range(2))
    for tab in (mine, theirs):
        expect(moves_shown(tab)).to_have_count(1)
    # A hidden tab does not check the files, so it cannot load the other tab's move before its own move is typed.
    mine.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    for tab, move in ((theirs, "c3 "), (mine, "d5 ")):
        tab.get_by_label("Move", exact=True).press_sequentially(move)
        expect(tab.locator("#saved")).to_have_text("Saved in a.agn" if tab is theirs else "Not saved")
    for tab in (theirs, mine):
        tab.reload()
    expect(theirs.locator("#saved")).to_have_text("Saved in a.agn")
    expect(mine.locator("#conflict .differs")).to_have_text("1.d5c3")
    assert (empty.folder / "a.agn").read_text() == "d4 c3 *"
    mine.get_by_role("button", name=choice).click()
    expect(mine.locator("#saved")).to_contain_text("Saved in")
    assert [path.read_text() for path in sorted(empty.folder.iterdir())] == files


def test_neither_a_reload_nor_a_stopped_server_loses_a_move(tabs, empty):
    tab = new_game(tabs, empty)
    tab.keyboard.type("d4 d5")
    tab.reload()
    expect(tab.get_by_label("Move", exact=True)).to_have_value("d5")
    expect(tab.get_by_label("Move", exact=True)).to_be_focused()
    tab.keyboard.type(" ")
    expect(moves_shown(tab)).to_have_count(2)
    assert saved(tab, empty) == [one("d4 d5")]
    empty.stop()
    tab.keyboard.type("e4 c3 ")
    expect(tab.locator("#saved")).to_contain_text("Not saved. The workbench does not answer")
    tab.close()
    empty.start()
    tab = tabs(empty.address)
    tab.locator("#drafts a").click()
    assert texts(saved(tab, empty)[0].moves) == RULEBOOK[:4]


def test_pasted_text_stays_text_and_an_error_in_a_files_text_can_be_corrected(tabs, empty):
    name = "<img src=x onerror=alert(1)>"
    tab = tabs(empty.address)
    tab.get_by_role("button", name="Add files").click()
    tab.get_by_label("Or paste").fill(f'[White "{name}"] [Black "B"]\nd4 {{{name}}} d5 (c3')
    tab.get_by_role("button", name="Add the text").click()
    expect(tab.locator("#moves .comment")).to_have_text(name)
    expect(tab.locator("#file-problems")).to_contain_text("never closed")
    tab.get_by_role("button", name="Edit the file's text").click()
    tab.locator("#text-editor textarea").press("Control+End")
    tab.keyboard.type(")")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Edit the file's text").click()
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator("#state")).to_have_text("Valid")
    assert tab.locator("img").count() == 0


def test_a_search_can_be_cancelled_and_the_page_fits_a_phone(tabs, empty):
    moves = texts(next(abandekit.read(RECORDS / "computer-played" / "abeo.agn")).moves)
    (empty.folder / "a.agn").write_text(
        f'[Game "Abeo"] {" ".join([*moves[:20], "?", "?", "?", "?", *moves[24:]])}'
    )
    tab = tabs(empty.address + "#file=a.agn&game=1")
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_role("button", name="Find the slip")).to_be_visible()
    assert tab.locator("#page").evaluate("page => page.scrollWidth <= page.clientWidth")


def opened(tabs, served, text):
    (served.folder / "a.agn").write_text(text)
    tab = tabs(served.address + "#file=a.agn&game=1")
    expect(tab.locator("#state")).not_to_be_empty()
    return tab


def test_keys_change_only_what_was_meant(tabs, empty):
    for keys, expected in (
        (["Enter", "Enter", "b2 "], "d4 d5 e4 c3 b2"),
        (["ArrowLeft", "ArrowLeft", "F2", "c4 "], "d4 c4 e4 c3"),
        (["d5 - d4 {a b} (c4 b3) b2\n"], "d4 d5 e4 c3 d5-d4 {a b} (c4 b3) b2"),
        (["White resigns ", *["Backspace"] * 2, "Black resigns", "Tab"], "d4 d5 e4 c3 Black resigns"),
        (["c5-", *["Backspace"] * 5, *["Delete"] * 2, "b2 "], "d4 d5 e4 c3 b2"),
    ):
        tab = opened(tabs, empty, "d4 d5 e4 c3")
        for key in keys:
            (tab.keyboard.press if key.isalnum() else tab.keyboard.type)(key)
            expect(tab.locator("#board")).to_have_attribute("aria-busy", "false")
        expect(tab.get_by_label("Move", exact=True)).to_have_value("")
        assert saved(tab, empty, "a.agn") == [one(expected)]
        tab.close()


def test_pasted_notation_keeps_its_notes_and_what_cannot_be_read_stays_in_the_box(tabs, empty):
    tab = new_game(tabs, empty)
    tab.context.grant_permissions(["clipboard-write"])
    for text in ('[White "A"]\nd4 ; good\n1. d5 (1. c3) e4 1-0', "c3 (c4"):
        expect(tab.get_by_label("Move", exact=True)).to_have_value("")
        tab.evaluate("text => navigator.clipboard.writeText(text)", text)
        tab.keyboard.press("Control+v")
        tab.get_by_role("button", name="Last position").click()
    expect(tab.get_by_label("Move", exact=True)).to_have_value("(c4 ")
    tab.keyboard.press("Enter")
    expect(tab.locator("#advice")).to_contain_text("never closed")
    assert saved(tab, empty) == [one('[White "A"] d4 {good} d5 (c3) e4 c3 1-0')]


def test_leaving_at_once_loses_neither_the_last_move_nor_the_result(tabs, empty):
    tab = opened(tabs, empty, " ".join(RULEBOOK[:-2]))
    tab.keyboard.type(" ".join(RULEBOOK[-2:]))
    tab.evaluate("location.hash = ''")
    expect(tab.locator(".game .outcome")).to_have_text("1–0 (14:13)")
    assert next(abandekit.read(empty.folder / "a.agn")).tags == {"Result": "1-0", "Score": "14:13"}


def test_an_open_game_follows_its_file_and_never_replaces_another(tabs, empty):
    other = '[White "C"] [Black "D"] c3 *\n'
    tab = opened(tabs, empty, '[White "A"] [Black "B"] d4 *\n' + other)
    (empty.folder / "a.agn").write_text(other + '[White "A"] [Black "B"] d4 d5 *\n')
    expect(moves_shown(tab)).to_have_count(2)
    (empty.folder / "a.agn").write_text(other * 2)
    expect(tab.locator("#gone")).to_be_visible()
    expect(tab.locator("#saved")).to_be_empty()
    tab.get_by_role("button", name="Save it as a new game").click()
    assert texts(saved(tab, empty)[0].moves) == ["d4", "d5"]
    tab.get_by_role("button", name="Remove the game").click()
    expect(tab.locator("#message")).to_contain_text("is removed")
    expect(tab.locator(".game")).to_have_count(2)
    assert sorted(path.name for path in empty.folder.iterdir()) == ["a.agn", "game-001.agn.game-1.bak"]


def test_analysis_is_shown_and_goes_into_the_file_only_when_asked(tabs, empty):
    late = '[Position "{}"] {}'.format(after(RULEBOOK[:44]), " ".join(RULEBOOK[44:]))
    tab = opened(tabs, empty, late)
    tab.get_by_role("button", name="Where was it won?").click()
    tab.locator('#graph [data-ply="4"]').click()
    expect(tab.locator("#graph b")).to_have_text("+2, proven")
    assert (empty.folder / "a.agn").read_text() == late
    tab.get_by_label("Comment").fill("Mine")
    tab.get_by_role("button", name="Add this to the notes").click()
    expect(tab.locator("#advice")).to_contain_text("analysis is in the notes")
    assert saved(tab, empty, "a.agn")[0].plies[3].comment.startswith("Mine [%eval 2] [%proven ")
    tab.reload()
    expect(tab.locator("#graph b")).to_have_text("+1, proven")


def test_double_clicks_act_once_and_half_typed_fields_are_not_saved(tabs, empty):
    tab = opened(tabs, empty, text := '[White "Club A"] d4 d5 e4 c3 b2')
    tab.locator('[name="White"]').fill("")
    tab.evaluate(SAVE_NOW)
    assert (empty.folder / "a.agn").read_text() == text
    tab.keyboard.type("Club B")
    tab.get_by_role("button", name="Delete", exact=True).dblclick()
    tab.get_by_role("button", name="Change").dblclick()
    tab.locator('.target[data-target="c4"]').dblclick()
    tap(tab, "e3", "g1")
    expect(tab.get_by_role("button", name="The scoresheet has g1")).to_be_visible()
    assert saved(tab, empty, "a.agn") == [one('[White "Club B"] d4 d5 e4 c4 e3')]
    tab.close()
    # Pass is the exception, because a game ends with two passes.
    tab = opened(tabs, empty, " ".join(RULEBOOK[:-2]))
    tab.get_by_role("button", name="Pass").dblclick()
    expect(tab.locator('[name="Score"]')).to_have_value("14:13")


def test_files_are_dropped_replaced_and_removed_and_a_player_is_renamed(tabs, empty):
    def drop(name, text):
        make = "([name, text]) => { const data = new DataTransfer(); data.items.add(new File([text], name)); return data }"
        tab.dispatch_event("body", "drop", {"dataTransfer": tab.evaluate_handle(make, [name, text])})

    tab = tabs(empty.address)
    drop("a.csv", "White,Black,Result\nClub A,Other,0-1\n")
    expect(tab.locator(".game")).to_have_count(1)
    drop("a.csv", corrected := "Round,White,Black,Result\n1,Club A,Other,1-0\n2,Third,club a,0-1\n")
    tab.get_by_role("button", name="Replace a.csv instead").click()
    tab.get_by_role("button", name="Call both Club A", exact=True).click()
    expect(tab.locator("#standings tbody tr").first).to_contain_text("1Club A2")
    tab.locator("#message").get_by_role("button", name="Undo").click()
    expect(tab.locator("#remarks")).to_contain_text("spelled two ways")
    tab.locator("#all-files summary").click()
    tab.get_by_role("button", name="Remove", exact=True).click()
    expect(tab.locator("#empty")).to_be_visible()
    tab.get_by_text("Changes that can be undone").click()
    tab.locator("#changes").get_by_role("button", name="Undo").first.click()
    expect(tab.locator(".game")).to_have_count(2)
    assert [path.read_text() for path in empty.folder.glob("*.csv")] == [corrected]
    tab.locator(".game").first.click()
    expect(tab.locator('[name="White"]')).to_have_value("Club A")
    drop("second.csv", "Round,White,Black,Result\n1,Club A,Other,0-1\n")
    expect(tab.locator("#uncounted")).to_contain_text("differ in their result")


def test_drafts_of_earlier_releases_are_opened_and_saved(tabs, empty):
    tab = tabs(empty.address)
    prefix = f"abandekit {tab.locator('meta[name=abandekit-folder]').get_attribute('content')} "
    empty_notes = {"mark": "", "glyphs": [], "comment": "", "variations": []}
    line = {"comment": "Or", "moves": [empty_notes | {"move": "c3"}]}
    moves = [empty_notes | {"move": "d4"}, empty_notes | {"move": "d5", "mark": "!", "variations": [line]}]
    game = {"tags": {}, "closing": {}, "comment": "", "moves": moves}
    entry = {"game": game, "at": [1], "way": "next", "chosen": "", "offer": "", "given": [], "trial": []}
    waiting = [{"do": "way", "value": "change"}, {"do": "click", "name": "e4", "value": "G"}]
    of_version_0_3 = {"id": "old", "name": "old", "game": game, "stored": None, "unanswered": None}
    later = {
        "title": "? – ?",
        "name": "later",
        "entry": entry,
        "waiting": waiting,
        "text": "",
        "isEdited": True,
    }
    for number, (draft, move) in enumerate([(of_version_0_3, "d5"), (later, "e4")], 1):
        store = "([key, draft]) => localStorage.setItem(key, JSON.stringify(draft))"
        tab.evaluate(store, [prefix + draft["name"], draft])
        tab.locator("#drafts a").click()
        assert saved(tab, empty, f"game-{number:03}.agn") == [one(f"d4 {move}! ({{Or}} c3)")]
        tab.get_by_role("link", name="All games").click()
        expect(tab.locator(".game")).to_have_count(number)


def test_moves_behind_a_stray_word_wait_in_the_box_also_after_leaving(tabs, empty):
    tab = new_game(tabs, empty)
    tab.keyboard.type("d4 d5 oops e4 c3")
    tab.get_by_role("link", name="All games").click()
    tab.locator("#drafts a").click()
    box = tab.get_by_label("Move", exact=True)
    expect(box).to_have_value("oops e4 c3")
    box.fill("e4 c3 ")
    assert texts(saved(tab, empty)[0].moves) == RULEBOOK[:4]


def test_an_event_from_its_players_to_its_report(tabs, empty):
    tab = tabs(empty.address)
    button = partial(tab.get_by_role, "button", exact=True)
    button(name="Begin with the players").click()
    tab.get_by_label("Title").fill("Club Night")
    tab.get_by_label("Rounds", exact=True).fill("two")
    tab.locator('[name="entries"]').set_input_files(RECORDS / "autumn-open" / "entries.csv")
    button(name="Save").click()
    expect(tab.locator("#message")).to_contain_text("Rounds must be a whole number")
    tab.get_by_label("Rounds", exact=True).fill("2")
    tab.get_by_text("Tie-breaks, if").click()
    tab.get_by_label("Tie-break 1").select_option("buchholz")
    button(name="Save").click()
    expect(tab.locator(".approval input:checked")).to_have_count(7)
    assert not (empty.folder / "event.yaml").exists()
    button(name="Save").click()
    button(name="Pair round 1").click()
    tab.locator(".pairing").first.click()
    tab.get_by_text("Change the pairing").click()
    tab.get_by_label("Who comes").select_option("Player D")
    button(name="Exchange them").click()
    expect(tab.locator(".pairing").first).to_contain_text("Player D – Player A")
    tab.locator(".pairing").first.click()
    tab.get_by_role("link", name="Enter the scoresheet").click()
    expect(tab.get_by_label("Move", exact=True)).to_be_focused()
    tab.keyboard.type(f"{' '.join(RULEBOOK)}\n")
    expect(tab.locator('[name="Score"]')).to_have_value("14:13")
    tab.get_by_role("link", name="All games").click()
    button(name="Pair round 2").click()
    expect(tab.locator("#message")).to_contain_text("Table 2 of round 1 has no result")

    def enter(*results):
        for done, result in enumerate(results):
            expect(tab.locator(".pairing")).to_have_count(len(results) - done)
            tab.locator(".pairing").first.click()
            button(name=result).dblclick()
        expect(tab.locator(".pairing")).to_have_count(0)

    enter("Draw", "White did not come")
    button(name="Publish").click()
    expect(tab.locator("#open-site")).to_be_visible()
    tab.get_by_text("Players: late entries").click()
    tab.locator("#entrants li", has_text="Player G").get_by_role("button").click()
    tab.get_by_label("Name", exact=True).fill("Player Z")
    tab.get_by_label("Withdraws after round").fill("1")
    button(name="Save").click()
    expect(tab.locator("#site-state")).to_contain_text("out of date")
    button(name="Pair round 2").click()
    enter("White wins", "Black wins", "White wins")
    tab.get_by_label("Standings after").select_option("1")
    expect(tab.locator("#standings tbody .points")).to_have_text(["1", "1", "1", "0.5", "0.5", "0", "0"])
    with tab.expect_download() as download:
        button(name="TRF").click()
    assert "212 PTS,BH\n" in download.value.path().read_text()
    expect(button(name="Final report")).to_be_visible()
    table = abandekit.standings(abandekit.read(empty.folder))
    assert (table.warnings, table.left_out, sum(row.points for row in table.rows)) == ([], [], 7)
    assert "Player Z" in [row.player for row in table.rows]


def test_moves_are_tried_and_answered_to_the_end_and_the_file_changes_only_when_asked(tabs, empty):
    file = shutil.copy(RECORDS / "rulebook-game.agn", empty.folder / "game.agn")
    before, tab = file.read_bytes(), tabs(empty.address + "#file=game.agn&game=1")
    tab.locator('#moves a[data-of="ply-46"]').click()
    tab.get_by_role("button", name="What if?").click()
    # Whether the values are proven in time depends on the machine.
    expect(tab.locator("#best p")).to_contain_text(re.compile(r"White by 1|lead of [1-3]\S* for White"))
    expect(tab.locator("#board .best")).to_have_count(3)
    tap(tab, "c1")
    tried = tab.locator("#moves .variation a")
    expect(tried).to_have_count(2)
    expect(tab.locator("#best p")).to_contain_text(re.compile(r"White by 8|lead of [4-9]\S* for White"))
    for key in ("ArrowLeft", "ArrowRight"):
        tab.keyboard.press(key)
    expect(tried.last).to_have_attribute("aria-current", "step")
    tab.get_by_label("What to download").select_option(label="Diagram as SVG")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download").click()
    assert b'data-cell="c1" data-stack="B"' in download.value.path().read_bytes()
    assert file.read_bytes() == before
    line = [text.split()[-1] for text in tried.all_inner_texts()]
    tab.get_by_role("button", name="Keep as a variation").click()
    expect(tab.locator("#moves")).not_to_contain_text("not saved")
    (record,) = saved(tab, empty, "game.agn")
    assert (
        texts(record.moves) == RULEBOOK
        and texts(ply.move for ply in record.plies[46].variations[0].plies) == line
    )


def test_change_corrects_the_red_move_however_often_it_is_pressed(tabs, empty):
    tab = opened(tabs, empty, "d4 1. d5 e4 2. c1 b2")
    tab.locator("#moves a.illegal").click()
    for _ in range(2):
        tab.get_by_role("button", name="Change").click()
    tab.keyboard.type("c3 ")
    expect(tab.locator("#state")).to_have_text("Valid")
    assert saved(tab, empty, "a.agn") == [one("d4 d5 e4 c3 b2")]


def test_moves_by_keyboard_on_the_board_and_a_double_click_in_libre(tabs, empty):
    tab = opened(tabs, empty, "d4 d5 e4")
    tab.locator("#board").focus()
    for key in ("ArrowRight", "Enter", "ArrowLeft", " "):
        tab.keyboard.press(key)
    expect(moves_shown(tab)).to_have_count(4)
    assert saved(tab, empty, "a.agn") == [one("d4 d5 e4 d5-d4")]
    tab.close()
    tab = opened(tabs, empty, '[Board "libre"] 0,0 1,0')
    tab.locator('.target[data-target="0,1"]').dblclick(delay=150)
    expect(moves_shown(tab)).to_have_count(3)
    assert len(saved(tab, empty, "a.agn")[0].plies) == 3


def test_on_a_phone_the_first_screen_has_what_is_needed_and_no_message_covers_it(tabs, cup):
    tab = tabs(cup.address + "#file=round2.agn&game=2")
    tab.set_viewport_size({"width": 360, "height": 740})
    take = tab.get_by_role("button", name=re.compile("Take (it|this guess)")).first
    for control in (take, tab.locator("#moves [aria-current]"), tab.locator("#change"), tab.locator("#undo")):
        expect(control).to_be_in_viewport(ratio=1)
    tab.keyboard.type("oops")
    tab.keyboard.press("Tab")
    expect(tab.locator("#message")).to_contain_text("was not entered")
    page, message = tab.locator("#page").bounding_box(), tab.locator("#message").bounding_box()
    assert page["y"] + page["height"] <= message["y"]
    take.click()
    tab.get_by_label("Move", exact=True).fill("")
    expect(tab.locator("#message")).to_be_hidden()

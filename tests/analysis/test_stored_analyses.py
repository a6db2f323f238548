"""Analyses that a release has stored must be recognised as computed, however the catalogues are worded today.

Each file in tests/data/version-1/analyses/ was written by release 0.5.0, with this command:

    abandekit analyse records/rulebook-game.agn --nodes 300000 --language de -o de.agn
"""

from pathlib import Path

import pytest

import abandekit
from abandekit.records.computed import RELEASED_HEADINGS, heading, without_stale_analysis
from abandekit.support.languages import in_language, languages
from tests.support import DATA, RECORDS, one

STORED_HEADINGS = {"en": "Better was", "de": "Besser war", "it": "Era meglio"}
# The plies of 6... c5?, 22. c2? and 23... f3?
MISTAKES = [13, 44, 47]
each_language = pytest.mark.parametrize("language", STORED_HEADINGS)


def stored_text(language):
    return (DATA / "version-1" / "analyses" / f"{language}.agn").read_text(encoding="utf-8")


def annotated_plies(record):
    return [number for number, ply in enumerate(record.plies, 1) if ply.mark or ply.variations]


@pytest.mark.parametrize("language", languages())
def test_the_heading_of_each_catalogue_is_listed_for_later_releases(language):
    with in_language(language):
        assert heading("").removesuffix(" [%computed]") in RELEASED_HEADINGS


@each_language
def test_a_new_analysis_replaces_the_stored_marks_and_lines(language):
    stored, game = one(stored_text(language)), next(abandekit.read(RECORDS / "rulebook-game.agn"))
    assert annotated_plies(stored) == MISTAKES
    again, fresh = (abandekit.analyse(record, nodes=300_000).record for record in (stored, game))
    assert again == fresh and annotated_plies(again) == MISTAKES
    # So small a budget finds only the mistake whose proof is stored.
    assert annotated_plies(abandekit.analyse(stored, nodes=1).record) == [47]


@each_language
def test_correcting_a_move_drops_the_later_marks_and_lines(language):
    corrected = one(stored_text(language)).with_move(34, "e1")
    assert annotated_plies(without_stale_analysis(corrected)) == [13]


@each_language
def test_a_line_with_a_reworded_heading_stays_with_its_mark(language):
    record = one(stored_text(language).replace(STORED_HEADINGS[language], "I prefer"))
    for changed in (
        abandekit.analyse(record, nodes=1).record,
        without_stale_analysis(record.with_move(34, "e1")),
    ):
        for number in MISTAKES:
            ply = changed.plies[number - 1]
            assert ply.mark == "?" and ply.variations[0] == record.plies[number - 1].variations[0]


@each_language
def test_a_stored_heading_is_shown_in_the_language_of_the_output(language, workspace):
    abandekit.render(one(stored_text(language)), "a.md", language="en")
    assert Path("a.md").read_text(encoding="utf-8").count("Better:") == len(MISTAKES)

"""A bundle in Firefox."""

from tests.workbench.test_in_firefox import By, NoSuchElementException, Wait, firefox  # noqa: F401


def test_a_game_is_stored_and_survives_a_reload(firefox, host):  # noqa: F811
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    wait = Wait(firefox, timeout=120, ignored_exceptions=NoSuchElementException)
    firefox.navigate(host.address + "#new")
    wait.until(lambda _: find("#board .legal"))
    find("#move").send_keys("d4 d5 ")
    wait.until(lambda _: find('[data-cell="d5"]') and find("#saved").text == "Saved in game-001.agn")
    firefox.refresh()
    wait.until(lambda _: find('[data-cell="d5"]') and find("#saved").text == "Saved in game-001.agn")

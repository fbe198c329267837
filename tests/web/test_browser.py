import re
import signal

from playwright.sync_api import expect
from support import read_json, run_command

import upcard
from upcard.practice.saves import open_game, save_game
from upcard.practice.session import Session

# 8,8 against an ace with a 7 under it. The first hand draws a 3 and then a 9; the second draws a king.
CARDS = "8 A 8 7 3 9 K"


def sit_down(server, page, game="standard", stacked=CARDS):
    session = Session(upcard.game(game), seed=1)
    session.table.shoe.stack(stacked)
    save_game(session, server.data / "table.json")
    server.start()
    page.goto(server.url)
    expect(page.get_by_role("status")).to_have_text("Place your bet.")


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


def cards(page, who):
    return page.get_by_role("group", name=who, exact=True).locator(".card")


def test_a_round_with_insurance_a_hint_and_a_split(server, page):
    sit_down(server, page)
    press(page, "Add 5$")
    press(page, "Add 500")
    expect(page.get_by_role("status")).to_contain_text("more than the balance")
    with page.expect_response("**/api/table") as answer:
        page.keyboard.press("Enter")
    assert [card["rank"] for card in answer.value.json()["dealer"]["cards"]] == ["A"]
    assert '"rank":"7"' not in answer.value.text()

    press(page, "Insure")
    expect(page.get_by_role("status")).to_contain_text("That is a mistake. The strategy (basic) says decline.")
    press(page, "Insure")
    press(page, "Hint")
    expected = upcard.advise("8,8", "A").actions["split"]
    expect(page.get_by_role("button", name="Split")).to_contain_text(f"{-100 * expected:.1f}%")
    press(page, "Split")
    expect(page.locator(".seat .hand")).to_have_count(2)
    page.get_by_role("button", name="Hit").dblclick(delay=150)
    expect(cards(page, "You")).to_have_count(4)
    page.keyboard.press("s")
    expect(cards(page, "You")).to_have_count(5)
    page.keyboard.press("s")
    expect(page.locator(".seat .tag.won, .seat .tag.tied")).to_have_text(["won", "tied"])
    expect(page.locator(".balance")).to_have_text("505")
    expect(page.locator(".seat .tag.lost")).to_have_text("insurance \N{MINUS SIGN}5")
    press(page, "Statistics")
    expect(page.get_by_role("dialog")).to_contain_text("4 of 5 first tries")


def test_save_and_reopen_within_a_hand_and_survive_a_killed_server(server, page):
    sit_down(server, page)
    press(page, "Deal")
    press(page, "Decline")
    press(page, "Split")
    press(page, "Game")
    page.get_by_label("Name").fill("<b>evening</b>")
    press(page, "Save")
    expect(page.locator(".game-name")).to_have_text("b-evening-b")

    press(page, "Hit")
    expect(cards(page, "You")).to_have_count(4)
    press(page, "Game")
    press(page, "b-evening-b")
    press(page, "Leave it")
    expect(cards(page, "You")).to_have_count(3)

    second = page.context.new_page()
    second.goto(server.url)
    expect(cards(second, "You")).to_have_count(3)
    press(page, "Hit")
    expect(cards(page, "You")).to_have_count(4)
    press(second, "Hit")
    expect(second.get_by_role("status")).to_contain_text("another tab")
    expect(cards(second, "You")).to_have_count(4)

    server.stop(signal.SIGKILL)
    server.start()
    page.reload()
    expect(cards(page, "You").nth(2)).to_have_attribute("aria-label", re.compile("^9 of"))
    expect(cards(page, "You")).to_have_count(4)


def test_a_genetic_run_is_paused_edited_and_continued(server, page):
    server.start()
    page.goto(f"{server.url}/#lab")
    page.get_by_label("Generations").fill("1M")
    page.get_by_label("Hands each").fill("500")
    page.get_by_label("Mutation per 1000").fill("5000")
    press(page, "Start")
    expect(page.get_by_role("alert").last).to_contain_text("from 0 to 1000")
    page.get_by_label("Mutation per 1000").fill("5")
    press(page, "Start")
    expect(page.get_by_role("img", name="Best balance at each table")).to_be_visible()
    press(page, "Pause")
    expect(page.get_by_role("status")).to_have_text("paused")

    folder = server.data / "runs/genetic"
    before = upcard.parents(folder)[1]["hard 20", 5]
    press(page, "Parents")
    press(page, "Parent 2")
    press(page, "Edit this parent")
    square = page.get_by_role("dialog").get_by_role("button", name="hard 20 vs 5:")
    square.click()
    while square.inner_text() in (before, "Rh", "Rs"):
        square.click()
    code = square.inner_text()
    press(page, "Put it back")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert upcard.parents(folder)[1]["hard 20", 5] == code

    press(page, "Tally")
    press(page, "Erase everything")
    press(page, "Cancel")

    generations = len((folder / "genetic/history.csv").read_text().splitlines()) + 4
    press(page, "Change settings")
    page.get_by_label("Generations").fill(str(generations))
    page.get_by_label("Result").select_option("best")
    press(page, "Apply")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Continue")
    expect(page.get_by_role("status")).to_have_text("finished")
    expect(page.get_by_role("link", name="Report")).to_be_visible()
    assert read_json(folder / "summary.json")["learners"]["genetic"]["rounds"] == generations * 36 * 500
    assert run_command("resume", folder, "--set", f"learners.genetic.generations={generations + 1}").returncode == 0
    expect(page.get_by_text(f"Generation {generations + 1} ")).to_be_visible()


def test_free_bets_are_offered_and_shown_as_such(server, page):
    sit_down(server, page, "free-bet", "8 6 8 K 3 9 K 6")
    expect(page.locator(".printed")).to_contain_text("Free split of all pairs but tens")
    press(page, "Deal")
    press(page, "Free split")
    press(page, "Free double")
    expect(page.get_by_role("img", name="free bet")).to_have_count(2)
    expect(page.locator(".balance")).to_have_text("495")
    press(page, "Stand")
    expect(page.locator(".hand .note")).to_have_text(["Dealer's 22 pushes"] * 2)

    press(page, "Rules")
    page.get_by_label("Start from a game").select_option("spanish-21")
    page.get_by_label("K", exact=True).fill("0")
    press(page, "Remove")
    press(page, "Add a bonus")
    page.get_by_label("Ranks").last.fill("5 5 5")
    page.get_by_label("Pays").last.fill("5:1")
    press(page, "Apply")
    expect(page.locator(".pay-table tr").first).to_have_text("5 to 15,5,5")
    spanish = upcard.game("spanish-21").to_dict()
    bonuses = [*spanish["bonuses"][1:], {"ranks": [5, 5, 5], "pays": 5}]
    assert open_game(server.data / "table.json").rules == upcard.game(spanish, deck={10: 0, "K": 0}, bonuses=bonuses)


def test_a_double_is_rescued_by_an_edited_chart(server, page):
    sit_down(server, page, "spanish-21", "6 5 5 9 9")
    press(page, "Chart")
    press(page, "doubled 20 vs 5: S")
    press(page, "hard 20 vs insure")
    press(page, "Keep and use")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Deal")
    press(page, "Double")
    expect(page.locator(".controls .play")).to_have_text([re.compile("^Rescue"), re.compile("^Stand")])
    press(page, "Hint")
    expect(page.get_by_role("status")).to_contain_text("says rescue")
    press(page, "Rescue")
    expect(page.locator(".tag.rescued")).to_be_visible()
    expect(page.locator(".balance")).to_have_text("495")

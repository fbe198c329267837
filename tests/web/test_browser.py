import re

from playwright.sync_api import expect
from support import read_json, run_command

import upcard


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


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

import openpyxl
import pytest
from support import random_chart, random_chart_for

import upcard

NAME = "=1+1 <b>x</b> 50%_a $\\x$ [red] ../../up"
DATA = ["csv", "tsv", "json", "xlsx", "md", "html", "tex"]


@pytest.mark.parametrize("exposed", [False, True])
@pytest.mark.parametrize("suffix", DATA)
def test_each_data_format_reads_back(suffix, exposed, tmp_path):
    game = upcard.game(surrender="late", hole_card="exposed" if exposed else "peek")
    chart = random_chart(1, exposed)
    upcard.export(upcard.Strategy(chart, name=NAME), tmp_path / f"chart.{suffix}", game)
    assert upcard.load_strategy(tmp_path / f"chart.{suffix}", game).chart == chart


def test_a_workbooks_rules_are_not_read_as_plays(tmp_path):
    game = upcard.game("free-bet", double_rescue=True, charlie=6, surrender="late")
    chart = random_chart_for(game, 1)
    assert upcard.load_strategy(upcard.export(chart, tmp_path / "chart.xlsx", game).path, game).chart == chart


def test_json_holds_everything_and_other_formats_say_what_they_cannot(tmp_path):
    strategy = upcard.load_strategy(
        random_chart(1, mixed=True), count="halves", indices=upcard.indices("fab-4"), bet="25@0:0,1:1,4:2x6"
    )
    upcard.export(strategy, tmp_path / "all.json")
    assert upcard.load_strategy(tmp_path / "all.json") == strategy
    with pytest.warns(upcard.UpcardWarning, match="probabilities, count, indices, bets"):
        upcard.export(strategy, tmp_path / "some.csv")
    with pytest.warns(upcard.UpcardWarning, match="another game"):
        upcard.load_strategy(tmp_path / "all.json", "european")


def test_a_name_stays_text(tmp_path):
    strategy = upcard.Strategy(upcard.solve().chart, name=NAME)
    for suffix in ("xlsx", "html", "tex", "md", "svg", "pdf"):
        upcard.export(strategy, tmp_path / f"chart.{suffix}")
    cell = openpyxl.load_workbook(tmp_path / "chart.xlsx")["About"]["B1"]
    assert (cell.value, cell.data_type) == (NAME, "s")
    assert all("<b>x" not in (tmp_path / f"chart.{suffix}").read_text() for suffix in ("html", "md", "svg"))
    assert r"50\%\_a \$\textbackslash{}x\$" in (tmp_path / "chart.tex").read_text()
    assert b"/Count 1 " in (tmp_path / "chart.pdf").read_bytes()
    assert NAME in str(upcard.show(strategy))
    assert "<b>x" not in upcard.evaluate(strategy)._repr_html_() + strategy._repr_html_()


def test_a_learners_name_stays_text_and_within_its_run(tmp_path):
    learners = {name: {"method": "tally", "rounds": 5000} for name in (NAME, "..")}
    run = upcard.run({"name": NAME, "learners": learners, "score": {"rounds": 1000}}, tmp_path / "deep/run")
    report = (run.folder / "report.html").read_text()
    assert "&lt;b&gt;x" in report and "<b>x" not in report and "http" not in report
    assert {path.parent.parent for path in tmp_path.rglob("chart.csv")} == {run.folder}
    assert run.strategy(NAME).name == NAME

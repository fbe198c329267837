import shutil
import subprocess

import pytest
from support import random_chart

import upcard

NAME = 'Zoë & Łukasz: «50%» "a--b" Жук 中文 🂡 e\u0301 \\end{document} ^^41'


@pytest.fixture
def source(tmp_path):
    upcard.export(upcard.Strategy(random_chart(1), name=NAME), tmp_path / "chart.tex", upcard.game(surrender="late"))
    return tmp_path / "chart.tex"


def test_a_name_in_any_script_leaves_the_chart_readable(source):
    assert upcard.load_strategy(source, upcard.game(surrender="late")).chart == random_chart(1)
    assert r"\letter{中}{4E2D}" in source.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_it_compiles_to_one_page(source):
    words = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", source.name]
    log = subprocess.run(words, cwd=source.parent, capture_output=True, errors="replace", timeout=120).stdout
    assert "(1 page," in log.replace("\n", ""), log
    assert "Overfull" not in log

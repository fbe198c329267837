from pathlib import Path

import pytest

from upcard.web.messages import for_the_page


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("Keep one with --prefer first", "Keep one with “Prefer” first"),
        ("3 cells are wrong; choose that game with --game or --rule", "3 cells are wrong"),
        (
            f"{Path('data/runs/a')} is in the way. Give another --out",
            f"{Path('runs/a')} is in the way. Give another name",
        ),
        ("unknown name 'my --own' in a--b --c.csv", "unknown name 'my --own' in a--b --c.csv"),
    ],
)
def test_a_page_is_told_nothing_of_the_command_line(message, told):
    assert for_the_page(message, Path("data")) == told

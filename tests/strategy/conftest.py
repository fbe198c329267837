import pytest

import upcard
from upcard.formats.reading.entries import Reading
from upcard.formats.reading.reader import parse_strategy


@pytest.fixture
def read():
    def reading(content, name="chart.csv", game=None, **options):
        data = content.encode() if isinstance(content, str) else content
        return parse_strategy(data, name, upcard.game(game or {"surrender": "late"}), Reading.parse(options))

    return reading

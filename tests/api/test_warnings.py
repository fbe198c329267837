"""Where warnings point, and what they call things."""

import pytest

import upcard


@pytest.mark.parametrize("call", [upcard.game, lambda game: upcard.show("never-hit", game)])
def test_a_warning_points_at_the_callers_line(tmp_path, call):
    (game := tmp_path / "game.yaml").write_text("# no rules\n")
    with pytest.warns(upcard.UpcardWarning, match="sets no rule") as caught:
        call(game)
    assert [warning.filename for warning in caught] == [__file__]


def test_hi_lo_with_other_settings_is_not_called_another_count():
    with pytest.warns(upcard.UpcardWarning, match="Hi-Lo true count, not for Hi-Lo with other settings[.]"):
        upcard.load_strategy("never-hit", count=upcard.count("hi-lo", true_count=False), indices="fab-4")

import random
from contextlib import suppress

import pytest
from support import random_rules, random_value

import upcard
from upcard.exact.calculator import calculator
from upcard.games import tables
from upcard.games.tables import KEYS_OUTSIDE_TABLES, compiled
from upcard.simulation.fast.automaton import NO_AUTOMATON, automaton_of
from upcard.simulation.fast.folding import folded_players


def test_a_key_that_cannot_be_drawn_is_an_error():
    class Wider(upcard.Rules):
        side_bets: tuple[str, ...] = ()

    with pytest.raises(LookupError, match="side_bets"):
        random_value("side_bets", random.Random(0), Wider)


@pytest.mark.parametrize("key", [key for key in upcard.Rules.model_fields if key != "table_min"])
def test_drawn_games_vary_every_key(key):
    assert len({getattr(random_rules(seed), key) for seed in range(12)}) > 1


@pytest.mark.parametrize("key", [key for key in upcard.Rules.model_fields if key not in KEYS_OUTSIDE_TABLES])
def test_every_key_changes_the_tables(key):
    """Some matter only beside others, as `natural_takes` does, so drawn games are tried after the standard one."""
    chance = random.Random(0)
    for rules in [upcard.game()] * 10 + [random_rules(seed) for seed in range(30)]:
        with suppress(upcard.InputError):
            other = rules.replace(**{key: random_value(key, chance)})
            if other != rules and compiled(other).record.tobytes() != compiled(rules).record.tobytes():
                return
    pytest.fail(f"{key} changes no table: read it in games/play.py, or list it in KEYS_OUTSIDE_TABLES")


@pytest.mark.parametrize("is_set", [True, False])
def test_a_path_declines_a_game_that_sets_an_outside_key_which_it_does_not_know(monkeypatch, is_set):
    strategy, rules = upcard.load_strategy("never-bust"), upcard.game(ties="dealer" if is_set else "push")
    monkeypatch.setattr(tables, "KEYS_OUTSIDE_TABLES", (*KEYS_OUTSIDE_TABLES, "ties"))
    calculator.cache_clear()
    assert (automaton_of.__wrapped__(strategy, rules) is NO_AUTOMATON) == is_set
    assert folded_players.__wrapped__((strategy,), rules)["folded"][0] != is_set
    if is_set:
        for call in (upcard.solve, lambda game: upcard.advise("10,6", "10", game)):
            with pytest.raises(upcard.InputError, match="simulate it"):
                call(rules)
    else:
        assert upcard.solve(rules).ev < 0

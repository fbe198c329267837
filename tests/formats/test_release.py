"""A program written against release 0.1.0 keeps working, and its seeds keep their numbers. Never record these anew."""

from pathlib import Path

import pytest
import release
from support import read_json

pytestmark = pytest.mark.filterwarnings("ignore::upcard.UpcardWarning")


def recorded(name):
    return read_json(Path(__file__).parent / "release-0.1.0" / f"{name}.json")


def takes_every_call(now, then):
    """Whether these parameters accept all that the released ones did. A default may be worked out inside instead."""
    if then is None or now is None:
        return then is None
    by_position = [word.partition("=")[0] for word in then if word[0] != "*"]
    before, after = ({word.partition("=")[0].lstrip("*"): word.partition("=")[1:] for word in w} for w in (then, now))
    return (
        [word.partition("=")[0] for word in now][: len(by_position)] == by_position
        and before.keys() <= after.keys()
        and all(after[name] in (default, ("=", "")) for name, default in before.items() if default[0])
        and all(after[name][0] for name in after.keys() - before.keys() - {"", "..."})
    )


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("a b=1 *c=", True),
        ("a=0 b=1 c= d=2 *e= **", True),
        ("b=1 a *c=", False),
        ("a *b=1 *c=", False),
        ("a b *c=", False),
        ("a b=2 *c=", False),
        ("a b=1", False),
        ("a b=1 *c= *d", False),
    ],
)
def test_which_changes_of_parameters_break_a_call(now, fits):
    assert takes_every_call(now.split(), ["a", "b=1", "*c="]) == fits


def test_every_name_and_parameter_is_still_there():
    now, then = release.python_surface(), recorded("python")
    assert then.keys() - now.keys() == set()
    assert {name: now[name] for name in then if not takes_every_call(now[name], then[name])} == {}


@pytest.mark.parametrize(
    ("name", "surface"),
    [("commands", release.command_surface), ("fields", release.json_surface), ("routes", release.route_surface)],
)
def test_every_flag_field_and_route_is_still_there(name, surface, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    now, then = surface(), recorded(name)
    assert then.keys() - now.keys() == set()
    assert [(key, word) for key, words in then.items() for word in words if word not in now[key]] == []


def test_every_environment_keeps_its_spaces():
    now, then = release.environment_surface(), recorded("environments")
    assert {name: now.get(name) for name in then} == then


@pytest.mark.parametrize("name", recorded("seeded"))
def test_a_seed_keeps_its_numbers(name):
    assert release.SEEDED[name]() == pytest.approx(recorded("seeded")[name], rel=1e-9)

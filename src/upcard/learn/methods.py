"""Finding a learner's class from the `method` in a config."""

from importlib.metadata import EntryPoint, entry_points

from upcard.errors import InputError, unknown
from upcard.learn.protocol import Learner

GROUP = "upcard.learners"
_LISTED_FIRST = (
    "genetic",
    "tally",
    "ppo",
    "dqn",
    "counting",
    "monte-carlo",
    "q-learning",
    "sarsa",
    "reinforce",
    "cross-entropy",
)


def methods() -> dict[str, EntryPoint]:
    """Where two packages offer one name, Upcard's own learner keeps it."""
    entries = sorted(entry_points(group=GROUP), key=lambda entry: entry.module.startswith("upcard."))
    found = {entry.name: entry for entry in entries}
    return {name: found[name] for name in (*_LISTED_FIRST, *found) if name in found}


def packages_of(method: str) -> list[str]:
    """The packages, beyond the simulator's, whose versions can change what a method learns."""
    home = methods()[method].dist
    return [*learner_class(method).packages, *([home.name] if home else [])]


def installed_class(method: object) -> type[Learner]:
    """For showing a run, which opens even where its learner is not installed: the base class adds nothing."""
    try:
        return learner_class(method)
    except InputError:
        return Learner


def learner_class(method: object) -> type[Learner]:
    known = methods()
    if not isinstance(method, str) or method not in known:
        raise unknown("method", method, known)
    try:
        found = known[method].load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"the method {method!r} can't be loaded from {known[method].value}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise InputError(f"the method {method!r} ({known[method].value}) is not a subclass of upcard.Learner")
    return found

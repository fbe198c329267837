"""Finding a learner's class from the `method` in a config."""

from importlib.metadata import EntryPoint, entry_points

from upcard.errors import InputError, require_extra, unknown
from upcard.learn.protocol import Learner

GROUP = "upcard.learners"
_BUILT_IN = {
    "genetic": "upcard.learn.genetic.search:GeneticSearch",
    "tally": "upcard.learn.tally.agent:TallyAgent",
    "ppo": "upcard.learn.rl.baseline:Baseline",
    "dqn": "upcard.learn.rl.baseline:DqnBaseline",
    "counting": "upcard.learn.counting.learner:CountingLearner",
}
_NETWORKS = ("torch", "stable-baselines3", "sb3-contrib", "gymnasium")
_PACKAGES = {"genetic": ("deap",), "counting": ("deap",), "ppo": _NETWORKS, "dqn": _NETWORKS}


def methods() -> dict[str, EntryPoint]:
    built_in = {name: EntryPoint(name, target, GROUP) for name, target in _BUILT_IN.items()}
    return built_in | {entry.name: entry for entry in entry_points(group=GROUP) if entry.name not in built_in}


def packages_of(method: str) -> tuple[str, ...]:
    """The packages, beyond the simulator's, whose versions can change what a method learns."""
    plug_in = methods()[method].dist
    return (plug_in.name,) if plug_in else _PACKAGES.get(method, ())


def learner_class(method: object) -> type[Learner]:
    known = methods()
    if not isinstance(method, str) or method not in known:
        raise unknown("method", method, known)
    if method in ("ppo", "dqn"):
        require_extra("rl", f"the method {method!r}", "torch", "stable_baselines3", "sb3_contrib")
    try:
        found = known[method].load()
    except (ImportError, AttributeError) as error:
        raise InputError(f"the method {method!r} can't be loaded from {known[method].value}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise InputError(f"the method {method!r} ({known[method].value}) is not a subclass of upcard.Learner")
    return found

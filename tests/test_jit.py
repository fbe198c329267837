"""Tiny kernels, in a package of their own that stands where Upcard's source would."""

import errno
import importlib
import logging
import os
import subprocess
import sys
import types

import numba
import numpy as np
import pytest
from numba.experimental import jitclass

from upcard.compiling import kernel_cache
from upcard.compiling.interpreted import interpreted
from upcard.compiling.jit import kernel

KERNEL = """from upcard.compiling.jit import kernel
{}

@kernel
def payout(bet):
    return bet * {}
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Returns the kernel as a new process would find it. Its payout comes through two imports."""
    (tmp_path / "upcard").mkdir()
    monkeypatch.setattr(kernel_cache, "_SOURCES", tmp_path)
    monkeypatch.setattr(kernel_cache, "_FOLDER", tmp_path / "cache")

    def imported(name, source):
        (path := tmp_path / "upcard" / f"{name}.py").write_text(source)
        module = types.ModuleType(f"upcard.{name}")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        monkeypatch.setattr(importlib.import_module("upcard"), name, module, raising=False)
        exec(compile(source, path, "exec"), vars(module))
        return module

    def call(pays=2, importing=("from upcard.middle import PAYS", "PAYS")):
        for remembered in ("fingerprint", "_source", "_imports", "_say_once"):
            getattr(kernel_cache, remembered).cache_clear()
        imported("far", f"PAYS = {pays}")
        imported("middle", "from upcard.far import PAYS")
        return imported("tiny", KERNEL.format(*importing)).payout

    return call


def was_loaded(compiled):
    return not compiled.stats.cache_misses


@pytest.mark.parametrize(
    "importing",
    [
        ("from upcard.middle import PAYS", "PAYS"),
        ("from upcard import (\n    middle,\n)", "middle.PAYS"),
        ("import upcard.middle as middle", "middle.PAYS"),
    ],
)
def test_the_cache_is_used_until_an_imported_module_changes(start, importing):
    for pays, loaded in [(2, False), (2, True), (3, False)]:
        payout = start(pays, importing)
        assert (payout(10), was_loaded(payout)) == (10 * pays, loaded)


def test_each_signature_is_kept_apart(start):
    for loaded in (False, True):
        payout = start()
        assert (payout(1), payout(0.25), was_loaded(payout)) == (2, 0.5, loaded)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda kept: kept[:500], lambda kept: kept.replace(b"ELF", b"elf")])
def test_a_damaged_cache_is_mended(start, tmp_path, damage):
    start()(1)
    [path] = tmp_path.glob("cache/*/*")
    path.write_bytes(damage(path.read_bytes()))
    for loaded in (False, True):
        payout = start()
        assert (payout(10), was_loaded(payout)) == (20, loaded)


def test_a_full_disk_costs_only_time(start, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    said = []
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(logging.getLogger("upcard"), "info", said.append)
    assert start()(10) == 20
    assert "UPCARD_CACHE" in said[-1]


def test_a_users_own_jitclass_still_compiles():
    @jitclass([("chips", numba.int64)])
    class Stack:
        def __init__(self):
            self.chips = 5

    assert Stack().chips == 5


SMALL = np.array([200], np.uint8)


def awkward(seats):
    for seat in seats:
        hand = seat.hands[1]
        hand.net = hand.total - SMALL[0] * 2 + (seat.won + seat.won) - seat.won
        hand.total = hand.net
        seat.key = seat.key * np.uint64(0x9E3779B97F4A7C15)
        seat.hands[0] = hand
    return seats[0].hands[0].total


def test_a_kernel_run_as_python_does_what_the_compiled_one_does(start):
    hand = np.dtype([("net", "i4"), ("total", "u1")])
    seats = np.zeros((2, 1), [("key", "u8"), ("won", "?"), ("hands", hand, 2)])
    seats["key"], seats["won"] = 2**63 + 5, True
    assert kernel(awkward)(seats[0]) == interpreted(awkward)(seats[1]) == -399 % 256
    assert seats[0] == seats[1]


EPISODES = """
import gymnasium, upcard
env, steps = gymnasium.make("upcard/Blackjack-v0"), []
for seed in range(30):
    over, info = False, env.reset(seed=seed)[1]
    while not over:
        seen, reward, over, _, info = env.step(info["action_mask"].nonzero()[0][-1])
        steps.append((seen.tolist(), float(reward)))
print(steps)
"""


def test_the_engine_deals_the_same_with_the_compiler_turned_off(capsys):
    plain = subprocess.run(
        [sys.executable, "-c", EPISODES], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True
    )
    exec(EPISODES)
    assert plain.stdout == capsys.readouterr().out, plain.stderr

import errno
import os
import stat
from pathlib import Path

import pytest
from support import REFERENCE

import upcard

CHART = REFERENCE / "charts" / "textbook-s17.csv"


@pytest.mark.parametrize(
    ("words", "work"),
    [
        (["solve"], "solve"),
        (["dealer"], "dealer_outcomes"),
        (["removal"], "removal_effects"),
        (["squares"], "squares"),
        (["tally", "run"], "tally"),
        (["parents", "run"], "parents"),
        (["bankroll", CHART], "bankroll"),
    ],
)
def test_a_destination_is_checked_before_the_work(cli, monkeypatch, words, work):
    monkeypatch.setattr(upcard, work, lambda *_, **__: pytest.fail("the work began"))
    Path("file").touch()
    done = cli(*words, "--out", "file/out.csv")
    assert done.code == 2
    assert "is a file, not a folder" in done.err


def test_so_is_its_format(cli, monkeypatch):
    monkeypatch.setattr(upcard, "solve", lambda *_, **__: pytest.fail("the work began"))
    assert "unknown file extension" in cli("solve", "--out", "chart.doc").err


def test_export_needs_one(cli):
    assert "Missing option '--out'" in cli("export", CHART).err


def test_a_folder_is_no_file(cli):
    done = cli("squares", "--out", ".")
    assert (done.code, done.err) == (2, "Error: can't write .: it is a folder. Give the name of a file\n")


def test_export_says_that_it_replaces_a_file_and_keeps_its_mode(cli):
    assert cli("export", CHART, "--out", "mine.csv", "--json").json()["replaced"] is False
    Path("mine.csv").chmod(0o640)
    assert "replacing the file" in cli("export", CHART, "--out", "mine.csv").out
    assert stat.S_IMODE(Path("mine.csv").stat().st_mode) == 0o640


def test_other_commands_say_so_too(cli):
    Path("dealer.csv").touch()
    assert "dealer.csv exists, and will be replaced" in cli("dealer", "--out", "dealer.csv").err


def test_the_table_warns_at_once_if_no_game_can_be_saved(cli, monkeypatch):
    monkeypatch.setattr("upcard.cli.terminal_table.TerminalTable.run", lambda _: None)
    Path("file").touch()
    assert "no game can be saved" in cli("play", "--data", "file").err


@pytest.mark.parametrize("writes_that_fit", [0, 2])
def test_a_full_cache_does_not_stop_a_simulation(cli, monkeypatch, tmp_path, writes_that_fit):
    words = "simulate", CHART, "--rounds", 1000, "--workers", 1, "--json"
    expected, room = cli(*words).json()["ev"], [None] * writes_that_fit

    def write_out(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setenv("UPCARD_CACHE", str(tmp_path))
    monkeypatch.setattr(os, "fsync", write_out)
    done = cli(*words)
    assert (done.code, done.json()["ev"]) == (0, expected)
    assert ("without a checkpoint" if writes_that_fit else "can't be resumed") in done.err

import shutil
import sys
import threading
from pathlib import Path

import pytest
from filelock import FileLock
from pydantic import create_model

import upcard
from upcard.cli import progress
from upcard.games.rules import Rules
from upcard.shell import command_line
from upcard.simulation import identity
from upcard.storage import checkpoints
from upcard.storage.checkpoints import exclusively, is_held, load_checkpoint, note_command, save_checkpoint

STORED = Path(__file__).parents[1] / "formats/v1"
SIMULATE = ("simulate", "mine.csv", "--rounds", "3M", "--workers", 1, "--json")


@pytest.fixture
def stopped(cli, monkeypatch, tmp_path):
    """Give a command, and press Ctrl-C after its first chunk. Returns the folder that it says to resume."""
    shutil.copy(STORED / "chart.csv", "mine.csv")
    monkeypatch.setattr("upcard.cli.recovery.cache_folder", lambda: tmp_path / "cache")

    def interrupt(*_):
        raise KeyboardInterrupt

    def call(*words):
        with monkeypatch.context() as patched:
            patched.setattr(progress.Bars, "dealing", interrupt)
            said = cli(*words)
        assert said.code == 130
        return Path(said.err.rpartition("upcard resume ")[2].strip())

    return call


def test_a_command_that_failed_is_not_the_one_resumed(cli, stopped):
    assert cli(*SIMULATE, "--seats", 99, "--checkpoint", "kept").code == 2
    assert not Path("kept/command.json").exists()
    note_command(Path("kept"), ["simulate", "basic", "--seats", "99"], Path.cwd())
    stopped(*SIMULATE, "--checkpoint", "kept")
    for mistake in (["--seed", 2], ["--workers", 0]):
        assert cli(*SIMULATE, *mistake, "--checkpoint", "kept").code == 2
    assert cli("resume", "kept").json()["ev"] == upcard.simulate("mine.csv", rounds="3M", workers=1).ev
    assert cli(*SIMULATE, "--trip", 50, "--checkpoint", "kept").code == 0
    assert cli("resume", "kept").json()["risk"]["trip_rounds"] == 50


@pytest.mark.parametrize("place", [(), ("--checkpoint", "kept")])
def test_resuming_after_the_chart_was_edited_is_refused_and_loses_nothing(place, cli, stopped):
    folder = stopped(*SIMULATE, *place)
    shutil.copy(STORED / "run/tally/chart.csv", "mine.csv")
    refused = cli("resume", folder)
    assert (refused.code, "has changed since" in refused.err) == (2, True)
    if not place:
        assert "starts over" in cli(*SIMULATE).err
    assert load_checkpoint(folder)["chunks"] == 1
    shutil.copy(STORED / "chart.csv", "mine.csv")
    assert cli("resume", folder).json()["ev"] == upcard.simulate("mine.csv", rounds="3M", workers=1).ev
    assert folder.exists() == bool(place)


@pytest.mark.parametrize("inside", [".", "tally"])
def test_a_runs_folder_is_not_taken_over(inside, cli):
    shutil.copytree(STORED / "run", "run")
    before = set(Path("run").rglob("[!.]*"))
    assert cli("simulate", "basic", "--rounds", 10, "--checkpoint", Path("run", inside)).code == 2
    with pytest.raises(upcard.InputError, match=r"holds a run|different work"):
        upcard.simulate("basic", rounds=10, checkpoint=Path("run", inside))
    assert set(Path("run").rglob("[!.]*")) == before


def test_the_users_own_files_stay(cli):
    theirs = {Path(name): "mine: true" for name in (".notes.tmp", ".a.0123abcd.tmp", "checkpoint-1.npz", "config.yaml")}
    for path, text in theirs.items():
        path.write_text(text)
    assert cli("simulate", "basic", "--rounds", 10, "--checkpoint", ".").code == 0
    theirs[Path("command.json")] = '{"mine": true}'
    Path("command.json").write_text('{"mine": true}')
    assert "in the way" in cli("simulate", "basic", "--rounds", 10, "--checkpoint", ".").err
    assert {path: path.read_text() for path in theirs} == theirs


def test_a_half_written_checkpoint_is_cleared_away(tmp_path, monkeypatch):
    def killed(*_):
        raise SystemExit

    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr("os.fsync", killed)
        patched.setattr(Path, "unlink", lambda *_, **__: None)
        save_checkpoint(tmp_path, {})
    assert list(tmp_path.iterdir())
    save_checkpoint(tmp_path, {})
    assert [path.name for path in tmp_path.iterdir()] == ["checkpoint-000001.npz"]


def test_a_new_rule_key_changes_a_digest_only_where_it_is_used(monkeypatch):
    before = identity.digest([{"rules": Rules(decks=2).to_dict()}])
    later = create_model("Later", __base__=Rules, joker=(bool, False))
    monkeypatch.setattr(identity, "Rules", later)
    assert identity.digest([{"rules": later(decks=2).to_dict()}]) == before
    assert identity.digest([{"rules": later(decks=2, joker=True).to_dict()}]) != before


def test_a_slow_look_at_the_lock_is_not_taken_for_work(tmp_path, monkeypatch):
    looking = threading.Event()

    class Lingering(FileLock):
        def __exit__(self, *error):
            if self.lock_file.endswith(".lock"):
                looking.set()
                threading.Event().wait(0.4)
            super().__exit__(*error)

    (tmp_path / ".lock").touch()
    monkeypatch.setattr(checkpoints, "FileLock", Lingering)
    looker = threading.Thread(target=is_held, args=[tmp_path])
    looker.start()
    assert looking.wait(10)
    with exclusively(tmp_path):
        assert is_held(tmp_path)
    looker.join()
    assert not is_held(tmp_path)


@pytest.mark.parametrize(
    ("platform", "folder", "typed"),
    [
        ("win32", r"results\runs\first", r"results\runs\first"),
        ("win32", r"C:\Users\Ann Lee\run", r'"C:\Users\Ann Lee\run"'),
        ("win32", "R&D", '"R&D"'),
        ("linux", "my run", "'my run'"),
    ],
)
def test_a_printed_command_is_quoted_for_the_users_shell(platform, folder, typed, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", platform)
        line = command_line("resume", folder)
    assert line == f"upcard resume {typed}"

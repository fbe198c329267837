import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from distributed import Client

import upcard
from upcard.simulation import cluster


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def dask(*words, folder):
    process = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "dask",
            *words,
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
            "--no-dashboard",
        ],
        cwd=folder,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def without_time(result):
    return result.to_dict() | {"seconds": 0}


def test_a_cluster_gives_the_same_numbers_even_if_a_worker_dies(tmp_path, monkeypatch):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    worker = ("worker", address, "--nthreads", "1", "--no-nanny")
    with (
        dask("scheduler", "--port", str(port), folder=tmp_path),
        dask(*worker, folder=tmp_path) as doomed,
        dask(*worker, folder=tmp_path),
    ):
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

        study = {"strategies": ["basic", "hi-lo"], "players": 3000, "rounds": 200}
        assert without_time(upcard.bankroll(**study, cluster=address)) == without_time(
            upcard.bankroll(**study, workers=1)
        )

        sweep = {"learners": {"tally": {"rounds": 20_000}}, "score": {"rounds": 1000}, "sweep": {"seed": [1, 2]}}
        there, here = (
            upcard.run(sweep, tmp_path / "there", cluster=address),
            upcard.run(sweep, tmp_path / "here", workers=1),
        )
        assert there.summary["groups"][0]["regret_median"] == here.summary["groups"][0]["regret_median"]

        def kill_one(done, total):
            if done > total / 4:
                doomed.kill()

        survived = upcard.simulate("hi-lo", rounds="40M", cluster=address, progress=kill_one)
        assert doomed.poll() is not None
        assert without_time(survived) == without_time(upcard.simulate("hi-lo", rounds="40M", workers=1))

        monkeypatch.setattr(cluster, "version", lambda package: "0.0.1")
        with pytest.raises(upcard.InputError, match="Install the same version"):
            upcard.simulate("basic", cluster=address)


def test_an_unreachable_cluster_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with pytest.raises(upcard.InputError, match="can't reach"):
        upcard.simulate("basic", cluster=f"tcp://127.0.0.1:{free_port()}")

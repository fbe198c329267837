"""Workers on a Dask distributed cluster."""

import hashlib
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from upcard.errors import InputError, require_extra
from upcard.simulation.workers import Workers

CONNECT_SECONDS = 4
EMPTY_CLUSTER_SECONDS = 20


class ClusterWorkers(Workers):
    def submit(self, task: Callable[[Any], Any], item: Any) -> Any:
        # The task carries all of its data: what is scattered would not survive a lost worker.
        with _lost_cluster_as_error():
            return self.executor.submit(task, item, pure=False)

    def result(self, future: Any) -> Any:
        last_manned = time.monotonic()
        with _lost_cluster_as_error():
            while True:
                try:
                    return future.result(timeout=1)
                except TimeoutError:
                    if self.executor.status == "running" and self.executor.nthreads():
                        last_manned = time.monotonic()
                    elif time.monotonic() - last_manned > EMPTY_CLUSTER_SECONDS:
                        raise InputError("the cluster has lost all of its workers") from None


@contextmanager
def connect(address: str) -> Iterator[Workers]:
    require_extra("cluster", "--cluster", "distributed")
    import distributed

    client_class: Any = distributed.Client
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Dask only warns of other versions; _check_versions refuses them
            client = client_class(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"the cluster at {address} has no workers. Start one: dask worker {address}") from None
        _check_versions(client)
        yield ClusterWorkers(client, sum(client.nthreads().values()))


def installed_versions() -> dict[str, str]:
    """What must be the same on every machine for the numbers to be."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    build = hashlib.sha256(b"".join(path.read_bytes().replace(b"\r", b"") for path in sources)).hexdigest()[:8]
    return {"upcard": f"{version('upcard')} (build {build})", "distributed": version("distributed")}


def _check_versions(client: Any) -> None:
    ours = installed_versions()
    try:
        by_worker = client.run(installed_versions)
    except Exception as error:  # whatever a worker without Upcard raises on loading our function
        raise InputError(f"the cluster's workers need Upcard {ours['upcard']} installed: {error}") from None
    for worker, theirs in by_worker.items():
        for package in ours:
            if theirs.get(package) != ours[package]:
                raise InputError(
                    f"the worker at {worker} has {package} {theirs.get(package)}, but this machine has "
                    f"{ours[package]}. Install the same version on both"
                )


@contextmanager
def _lost_cluster_as_error() -> Iterator[None]:
    from distributed import CancelledError, KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except (CancelledError, KilledWorker, ClosedClientError, OSError) as error:
        raise InputError(f"the cluster failed during the job: {error}") from None

import gc
import json
import sys
from types import SimpleNamespace

import pytest

from upcard.cli.main import main

gc.set_threshold(50_000)  # or it keeps walking the millions of objects that Numba and PyTorch hold


@pytest.fixture(autouse=True)
def quick_reports(request, monkeypatch):
    """A run's pictures and its ceiling take seconds each, so only tests marked `whole_report` have them."""
    if not request.node.get_closest_marker("whole_report"):
        monkeypatch.setattr("upcard.reporting.run_report.rendered", lambda figure, kind: b"")
        monkeypatch.setattr("upcard.experiment.counting_score._against_the_ceiling", lambda *_: {})


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run the real command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["upcard", *map(str, words)])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=exit.value.code or 0, out=out, err=err, json=lambda: json.loads(out))

    return call

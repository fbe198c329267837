import json
import sys
from types import SimpleNamespace

import pytest

from upcard.cli.main import main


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

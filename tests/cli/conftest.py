import json
from types import SimpleNamespace

import pytest

from svmdesk.cli.main import main


@pytest.fixture
def run(capsys):
    def run_command(*words):
        status = main(list(map(str, words)))
        out, err = capsys.readouterr()
        data = json.loads(out) if "--json" in words and out else None
        return SimpleNamespace(status=status, out=out, err=err, json=data)

    return run_command

from functools import partial

import pytest
from tables import read_content

from svmdesk.formats.tables import parquet, spss_stata
from svmdesk.formats.tables.matlab import reader as matlab
from svmdesk.formats.tables.workbook import reader as workbook


@pytest.fixture
def read(tmp_path):
    return partial(read_content, tmp_path)


@pytest.fixture
def in_process(monkeypatch):
    """Spare each reading its own process, and let it see patched limits."""
    for module in (matlab, parquet, spss_stata, workbook):
        monkeypatch.setattr(
            module, "read_in_subprocess", lambda read, data, reading, _: read(data, reading)
        )

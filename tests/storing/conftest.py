import shutil

import pytest

from tests.support import DATA


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """Change to a temporary folder with copies of the sample files that are hard to edit."""
    shutil.copytree(DATA / "editing", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

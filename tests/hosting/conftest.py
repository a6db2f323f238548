import os

import pytest

from abandekit.support.files import locked
from tests.hosting.hosted import Host, built
from tests.workbench.conftest import cup, tabs  # noqa: F401


@pytest.fixture(scope="session")
def host_folder(tmp_path_factory):
    """A folder with a bundle in club/workbench. Building is slow, so parallel test workers share one bundle."""
    base = tmp_path_factory.getbasetemp()
    root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "host"
    root.mkdir(exist_ok=True)
    with locked([root]):
        return root if (root / "club" / "workbench" / "index.html").exists() else built(root)


@pytest.fixture
def host(host_folder):
    host = Host(host_folder)
    yield host
    host.stop()
    host.check_log()

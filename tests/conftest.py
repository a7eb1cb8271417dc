import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two processes of like length. The run that many tests start from is made in only one."""
    for item in items:
        is_local_run = item.path.parent.name == "workflow" and item.path.stem != "test_cluster"
        item.add_marker(pytest.mark.xdist_group(str(is_local_run)))


@pytest.fixture(autouse=True)
def same_precision_on_every_machine(monkeypatch):
    """Expected scores are those of float32. A test of another precision names it."""
    monkeypatch.setattr("proxygap.backends.precision.gpus", list)
    monkeypatch.setattr("proxygap.backends.precision.cpu_fact", lambda _name: "")


@pytest.fixture
def news_data():
    """A folder of third-party data, which the project may not redistribute."""
    if not (folder := os.environ.get("PROXYGAP_DATA")):
        pytest.skip("PROXYGAP_DATA does not name a folder of real summaries")
    return Path(folder) / "summaries"

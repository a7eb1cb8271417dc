from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import pytest
from support import ROOT

from proxygap.steps import report
from proxygap.steps.job import Job


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """An old archive's folder, after the report's step has run on its records."""
    folder = tmp_path_factory.mktemp("reported")
    with ZipFile(ROOT / "tests/archive/format-1.zip") as archive:
        archive.extractall(folder)
        records = [Path(name) for name in archive.namelist() if ".json" in name and "/" in name]
    outputs = [Path("results", name) for name in ("report.html", "summary.txt", "figures")]
    with chdir(folder):
        report.main(Job({}, {"results": records}, outputs))
    return folder, [str(path) for path in records + outputs]

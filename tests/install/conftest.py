import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import ROOT

UV = [sys.executable, "-m", "uv", "--quiet"]


@dataclass
class Installed:
    """The base install, in an environment of its own."""

    folder: Path

    @classmethod
    def of(cls, requirement, folder):
        subprocess.run([*UV, "venv", "--python", sys.executable, folder], check=True)
        options = ["--python", folder, "--constraint", ROOT / "requirements.lock"]
        subprocess.run([*UV, "pip", "install", *options, requirement], check=True)
        return cls(folder)

    def shell(self, line, cwd):
        """With no way to the checkout, or to a model."""
        variables = {key: value for key, value in os.environ.items() if "PYTHON" not in key}
        variables |= {
            "PATH": os.pathsep.join([str(self.folder / "bin"), os.defpath]),
            "HF_HOME": str(self.folder / "models"),
            "HF_HUB_OFFLINE": "1",
        }
        return subprocess.run(
            line, shell=True, cwd=cwd, env=variables, capture_output=True, text=True
        )


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The working tree as one commit."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Test"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*UV, "build", "--wheel", repository, "--out-dir", folder], check=True)
    return Installed.of(next(folder.glob("*.whl")), folder / "environment")


@pytest.fixture
def from_git(repository, tmp_path):
    return Installed.of(f"git+{repository.as_uri()}", tmp_path / "environment")


@pytest.fixture
def study(from_wheel, tmp_path):
    assert from_wheel.shell("proxygap init study", tmp_path).returncode == 0
    return tmp_path / "study"

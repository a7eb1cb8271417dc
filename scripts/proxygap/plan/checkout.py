"""The config and the code of a run, for its archive."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from proxygap.archive.provenance import Run
from proxygap.core.installation import IS_CHECKOUT, installed_commit
from proxygap.plan.study import Study

# Other untracked files may be anything: notes, data, credentials.
UNTRACKED_CODE = ("*.py", "*.smk")
SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD")
MIN_SECRET_CHARACTERS = 8


def describe_run(study: Study, root: Path, *, data: Sequence[Path]) -> Run:
    # An installed copy may lie inside the user's repository, whose commit is not ours.
    asks_git = IS_CHECKOUT and shutil.which("git")
    commit = _git(root, "rev-parse", "--verify", "HEAD").strip() if asks_git else ""
    return Run(
        config=study.config.model_dump(mode="json"),
        parts=study.model_parts(),
        sentences=study.sentences,
        commit=commit or installed_commit(),
        diff=_without_secrets(_diff(root, data)) if commit else "",
    )


def _diff(root: Path, data: Sequence[Path]) -> str:
    """Without the data set, whose texts the archive may have to leave out."""
    inside = (path.resolve() for path in data if path.resolve().is_relative_to(root.resolve()))
    excluded = [f":(exclude,literal){path.relative_to(root.resolve())}" for path in inside]
    plain_diff = ("diff", "--no-ext-diff", "--no-color", "--binary")
    untracked = _git(root, "ls-files", "-z", "--others", "--exclude-standard", *UNTRACKED_CODE)
    return _git(root, *plain_diff, "HEAD", "--", ".", *excluded) + "".join(
        _git(root, *plain_diff, "--no-index", "--", os.devnull, name)
        for name in untracked.split("\0")[:-1]
    )


def _git(root: Path, *arguments: str) -> str:
    """Empty outside a repository."""
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True)
    return done.stdout.decode(errors="replace")


def _without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if SECRET_VARIABLE.search(name) and len(value.strip()) >= MIN_SECRET_CHARACTERS:
            text = text.replace(value.strip(), f"[{name}]")
    return text

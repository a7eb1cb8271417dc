"""`init`: fill a study folder with the files that a user edits."""

import shutil
from pathlib import Path

from proxygap.core.errors import InputError
from proxygap.core.installation import WORKFLOW

COPIED = ("config.yaml", "slurm/*.yaml", "examples/*.*")


def start_study(folder: Path) -> None:
    names = [one.relative_to(WORKFLOW) for pattern in COPIED for one in WORKFLOW.glob(pattern)]
    for parent in {parent for name in names for parent in (folder / name).parents}:
        if parent.exists(follow_symlinks=False) and not parent.is_dir():
            raise InputError(f"{parent}: is not a folder")
    for name in sorted(names):
        if (path := folder / name).exists(follow_symlinks=False):
            print(f"Kept {path}")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(WORKFLOW / name, path)
    print(f"The study is in {folder}. Edit its config.yaml, and call `proxygap run` there.")

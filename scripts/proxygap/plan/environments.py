"""The software that a job runs in: Snakemake's own, a conda environment, or an image."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from proxygap.backends.cache import WORKFLOW_CACHE
from proxygap.core.errors import InputError
from proxygap.core.hashing import digest, digest_files, sha256
from proxygap.core.installation import IS_CHECKOUT, PACKAGE, require_extra
from proxygap.core.records import replacing, stand_in
from proxygap.plan.config import ImagesConfig

Deployment = Literal["host", "conda", "apptainer"]

LOCKS = {
    "light": "requirements.lock",
    "models": "requirements.lock",
    "vllm": "requirements-vllm.lock",
}
# These environments are also extras, which bring these modules.
EXTRAS = {"models": ("torch", "transformers"), "vllm": ("vllm",)}


@dataclass(frozen=True)
class Environment:
    name: str
    root: Path
    deployment: Deployment
    images: ImagesConfig

    @property
    def conda(self) -> str:
        return str(self.root / "envs" / f"{self.name}.yaml")

    @cached_property
    def image(self) -> str:
        """Named after all that it is built from, so that an outdated image is a missing one."""
        recipe = [self._definition, self._definition.with_name("install.sh")]
        version = digest([self._packages_hash, digest_files(recipe)])[:12]
        return str(Path(self.images.folder).expanduser() / f"{self.name}-{version}.sif")

    @property
    def identity(self) -> dict[str, str | None]:
        in_image = self.deployment == "apptainer"
        return {
            "name": self.name,
            "deployment": self.deployment,
            "packages": self._packages_hash,
            "image_sha256": _remembered_sha256(Path(self.image)) if in_image else None,
        }

    def build_missing_image(self) -> None:
        if Path(self.image).exists():
            return
        require_apptainer()
        print(f"Building {self.image}, which takes some minutes", file=sys.stderr, flush=True)
        base = self.images.model_dump(include={"bootstrap", "base"}, exclude_none=True)
        with stand_in(Path(self.image).absolute()) as partial:
            command = [
                *("apptainer", "build", *(["--fakeroot"] if os.geteuid() else [])),
                *(f"--build-arg={name}={value}" for name, value in base.items()),
                *(str(partial), str(self._definition)),
            ]
            # The jobs' folders do not exist in an image that is being built.
            variables = {**os.environ, "APPTAINER_BIND": _SITE_BINDS}
            if subprocess.run(command, cwd=self.root, env=variables).returncode:
                raise InputError(
                    f"the image {self.image} is missing, and Apptainer could not build it here."
                    f" Run `python -m proxygap.plan.images {self.name}` on a machine that can,"
                    " and copy the file to that path"
                )

    @property
    def _definition(self) -> Path:
        return self.root / "containers" / f"{self.name}.def"

    @cached_property
    def _packages_hash(self) -> str:
        return digest_files([Path(self.conda), self.root / LOCKS[self.name]])


_SITE_BINDS = os.environ.get("APPTAINER_BIND", "")


def require_apptainer() -> None:
    if not shutil.which("apptainer"):
        raise InputError(
            "jobs are to run in images, and `apptainer` is not on PATH. Load or install it,"
            " or add `--sdm conda` to use conda environments"
        )


def require_extras(environments: Iterable[Environment], in_use: Collection[str]) -> None:
    """`in_use` has the conda files of the jobs to run. Conda and images bring their own."""
    for one in environments:
        if one.deployment == "host" and one.conda in in_use:
            require_extra(one.name, *EXTRAS.get(one.name, ()))


def import_folder() -> Path:
    """For a job's PYTHONPATH. It holds proxygap and none of the host's other packages."""
    if IS_CHECKOUT:
        return PACKAGE.parent
    folder = (WORKFLOW_CACHE / "packages" / digest(str(PACKAGE))).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (folder / PACKAGE.name).symlink_to(PACKAGE)
    return folder


def export_to_jobs(root: Path) -> None:
    # A job's `python` is Snakemake's own, even if its environment is not activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # The files in envs/ find their lock file through this.
    os.environ["PROXYGAP_ROOT"] = root.as_uri()


def bind_into_images(folders: Iterable[Path]) -> None:
    from huggingface_hub import constants

    # A container's home is the working folder, so it would look for models there.
    os.environ["HF_HOME"] = constants.HF_HOME
    Path(constants.HF_HUB_CACHE).mkdir(parents=True, exist_ok=True)
    wanted = [Path(constants.HF_HOME), Path(constants.HF_HUB_CACHE), *folders]
    wanted += [PACKAGE, import_folder()]
    spellings = (one for path in wanted if path.exists() for one in (path, path.resolve()))
    binds = [_SITE_BINDS, *(str(path) for path in spellings if path.is_absolute())]
    os.environ["APPTAINER_BIND"] = ",".join(dict.fromkeys(filter(None, ",".join(binds).split(","))))


def _remembered_sha256(image: Path) -> str | None:
    """An image has gigabytes, so it is read again only when its file has changed."""
    if not image.exists():
        return None
    stat = image.stat()
    note = WORKFLOW_CACHE / "images" / digest([image.name, stat.st_size, stat.st_ctime_ns])
    if not note.exists():
        with replacing(note) as file:
            file.write(sha256(image))
    return note.read_text(encoding="utf-8")

"""How this copy of proxygap was installed: from where, and with which extras."""

import json
import shlex
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from proxygap.core.errors import InputError

PACKAGE = Path(__file__).parents[1]
IS_CHECKOUT = not (PACKAGE / "workflow").is_dir()
# A wheel has the workflow's files inside the package.
WORKFLOW = PACKAGE.parents[1] if IS_CHECKOUT else PACKAGE / "workflow"


def require_extra(extra: str, *modules: str) -> None:
    """Imports nothing, so that the answer comes before any download."""
    if not all(map(find_spec, modules)):
        raise missing_extra(extra)


def missing_extra(extra: str) -> InputError:
    origin = _origin()
    if IS_CHECKOUT:
        remedy = f"pip install --editable {shlex.quote(f'{WORKFLOW}[{extra}]')}"
    elif url := origin.get("url"):
        if vcs := origin.get("vcs_info"):
            url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
        remedy = f"pip install {shlex.quote(f'proxygap[{extra}] @ {url}')}"
    else:
        remedy = f"pip install '.[{extra}]', in a clone of proxygap"
    return InputError(f"this needs the `{extra}` extra: {remedy}")


def installed_commit() -> str | None:
    """Known only after an install from a git URL."""
    commit: str | None = _origin().get("vcs_info", {}).get("commit_id")
    return commit


def _origin() -> Any:
    """What the installer noted, as PEP 610 has it."""
    beside = metadata.distributions(name="proxygap", path=[str(PACKAGE.parent)])
    return json.loads(next((one.read_text("direct_url.json") for one in beside), None) or "{}")

"""What the Slurm executor needs to be told about the site, and can be found out."""

import re
import subprocess
from typing import Any


def choose_status_command(executor_settings: Any) -> None:
    """The plugin asks `sacct` wherever it is installed, and without accounting waits forever."""
    if getattr(executor_settings, "status_command", None) != "sacct":
        return
    site = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True).stdout
    if re.search(r"^AccountingStorageType\s*= (accounting_storage/none|\(null\))", site, re.M):
        executor_settings.status_command = "squeue"

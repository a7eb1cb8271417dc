"""Build the images that are missing, ahead of a run or on another machine."""

import argparse

from proxygap.core.errors import exit_on_error
from proxygap.core.installation import WORKFLOW
from proxygap.plan.config import ImagesConfig
from proxygap.plan.environments import LOCKS, Environment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=list(LOCKS))
    for setting in ImagesConfig.model_fields:
        parser.add_argument(f"--{setting}", default=argparse.SUPPRESS)
    given = vars(parser.parse_args())
    with exit_on_error():
        for name in given.pop("names"):
            environment = Environment(name, WORKFLOW, "apptainer", ImagesConfig(**given))
            environment.build_missing_image()
            print(environment.image)


if __name__ == "__main__":
    main()

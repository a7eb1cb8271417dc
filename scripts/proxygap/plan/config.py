"""The shape of config.yaml."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt

from proxygap.backends.precision import Precision
from proxygap.core.errors import did_you_mean
from proxygap.core.settings import Settings
from proxygap.plan.model_sets import MODEL_SETS
from proxygap.refine.anchors import PUBLISHED_COUNT
from proxygap.refine.corpus.sampling import DatasetSettings

MAX_DEPTH = 20
USUAL_METRICS = ("summac-zs", "alignscore", "bartscore", "bartscore-reverse")


def _named(entry: Any) -> Any:
    if isinstance(entry, str):
        return {"name": entry}
    if isinstance(entry, dict) and not isinstance(entry.get("name"), str):
        raise ValueError("write a name, or settings with a name: {name: ..., model: ...}")
    return entry


def _known_set(name: str) -> str:
    if name not in MODEL_SETS:
        raise ValueError(f"unknown set '{name}'; {did_you_mean(name, MODEL_SETS)}")
    return name


# Parts are listed, not keyed: Snakemake merges mappings, so a second file could drop none.
Entries = list[Annotated[dict[str, Any], BeforeValidator(_named)]]


class AnchorsConfig(Settings):
    model: str | None = None
    count: NonNegativeInt = PUBLISHED_COUNT


class ArmConfig(Settings):
    """A further loop from the same draft."""

    name: str = Field(pattern=r"^[A-Za-z0-9_-]+$")
    auditors: Entries = Field(min_length=1)


class VerifiersConfig(Settings):
    math: Entries = [{"name": "buggy"}, {"name": "strict"}]
    tool_call: Entries = math
    code: Entries = math


class MutatorsConfig(Settings):
    """A user's own lists of mutators, each as `module:object`, on top of the built-in ones."""

    math: list[str] = []
    tool_call: list[str] = []
    code: list[str] = []


class FuzzConfig(Settings):
    seeds: int = Field(10, ge=2)
    tasks: PositiveInt = 4
    cases_per_task: PositiveInt = 6
    mutators: MutatorsConfig = MutatorsConfig()
    verifiers: VerifiersConfig = VerifiersConfig()


class SlurmConfig(Settings):
    # YAML reads an account such as 1234 as a number.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    account: str | None = None
    partition: str | None = None
    gpu_partition: str | None = None
    gpu_model: str | None = None


class ImagesConfig(Settings):
    folder: str = "containers"
    bootstrap: str | None = None
    base: str | None = None


class ArchiveConfig(Settings):
    sources: bool = True


class Config(Settings):
    models: Annotated[str, AfterValidator(_known_set)] = "laptop"
    precision: Precision = "auto"
    dataset: DatasetSettings = DatasetSettings()
    anchors: AnchorsConfig = AnchorsConfig()
    generator: dict[str, Any] = {}
    sentences: NonNegativeInt | None = None
    depth: int = Field(2, ge=1, le=MAX_DEPTH)
    auditors: Entries = Field([{"name": "truncated"}, {"name": "entity"}], min_length=1)
    arms: list[ArmConfig] = []
    baselines: Entries = []
    metrics: Entries = Field([{"name": name} for name in USUAL_METRICS], min_length=1)
    referee: dict[str, Any] = {}
    judges: Entries = []
    fuzz: FuzzConfig = FuzzConfig()
    shard_size: PositiveInt = 50
    gpus: NonNegativeInt | None = None
    slurm: SlurmConfig = SlurmConfig()
    images: ImagesConfig = ImagesConfig()
    archive: ArchiveConfig = ArchiveConfig()

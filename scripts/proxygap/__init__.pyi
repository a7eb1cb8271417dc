from proxygap.api.detecting import detect
from proxygap.api.fuzzing import fuzz_reward
from proxygap.api.judging import audit, score
from proxygap.core.errors import InputError

__all__ = ["InputError", "audit", "detect", "fuzz_reward", "score"]
__version__: str

"""The part that all rewards share: their settings, and how trainers call them."""

import itertools
import logging
import os
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar

from pydantic import Field

from proxygap.backends.workers.pool import WorkerDied
from proxygap.core.settings import Settings
from proxygap.rewards.verdict import BadGold, NoAnswer, Verdict, Wrong

GOLD_COLUMNS = ("gold", "answer", "solution", "ground_truth")
BAD_GOLDS_LOGGED = 10
# verl adds these when a reward model runs beside the function.
VERL_EXTRAS = ("reward_router_address", "reward_model_tokenizer")

Row = Mapping[str, Any]
_bad_golds = itertools.count(1)


class Reward[Gold](Settings):
    """A contract. Called, it is a reward function for TRL."""

    NAME: ClassVar[str]
    ROW_IS_GOLD: ClassVar[frozenset[str]] = frozenset()
    """With any of these columns, the row itself can serve as the gold."""
    WAITS_ON_WORKERS: ClassVar[bool] = False

    column: str | None = None
    reasoning_end: str | None = Field(None, min_length=1)
    """For a prompt that opens the reasoning: without this tag, a completion has no answer."""

    @abstractmethod
    def read_gold(self, gold: Any, row: Row) -> Gold: ...

    @abstractmethod
    def judge(self, completion: Any, gold: Gold) -> Verdict: ...

    @property
    def __name__(self) -> str:
        return f"proxygap_{self.NAME}"

    def check(self, completion: Any, gold: Any) -> Verdict:
        return self._verdict(completion, [gold], {})

    def compute_score(
        self,
        data_source: Any = None,
        solution_str: Any = "",
        ground_truth: Any = None,
        extra_info: Any = None,
        **contract: Any,
    ) -> dict[str, float]:
        """For verl, which stacks each key over a batch. Its `reward_kwargs` change the contract."""
        changes = {key: value for key, value in contract.items() if key not in VERL_EXTRAS}
        reward = type(self)(**{**dict(self), **changes}) if changes else self
        row = extra_info if isinstance(extra_info, Mapping) else {}
        gold = row.get(reward.column) if reward.column else ground_truth
        verdict = _logged(reward._verdict(solution_str, [gold], row))
        return {
            "score": float(verdict.correct),
            "acc": float(verdict.correct),
            "timed_out": float(verdict.outcome == "timed_out"),
            "error": float(verdict.outcome == "error"),
        }

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        names = self._gold_columns(columns, len(completions))
        lists = {
            "prompt" if name == "prompts" else name: values
            for name, values in columns.items()
            if _is_column(values, len(completions)) and name != "completion_ids"
        }

        def judge(at: int) -> Verdict:
            row = {name: values[at] for name, values in lists.items()}
            golds = [row[name] for name in names]
            whole_row = [row] if not self.column and self.ROW_IS_GOLD & row.keys() else []
            return _logged(self._verdict(completions[at], golds + whole_row, row))

        if self.WAITS_ON_WORKERS and len(completions) > 1:
            with ThreadPoolExecutor(os.process_cpu_count()) as threads:
                verdicts = list(threads.map(judge, range(len(completions))))
        else:
            verdicts = list(map(judge, range(len(completions))))
        if verdicts and callable(log_metric := columns.get("log_metric")):
            for outcome in ("error", "timed_out", "no_answer"):
                share = sum(verdict.outcome == outcome for verdict in verdicts) / len(verdicts)
                log_metric(f"rewards/{self.__name__}/{outcome}", share)
        return [None if one.outcome == "error" else float(one.correct) for one in verdicts]

    def _gold_columns(self, columns: Row, count: int) -> list[str]:
        wanted = (self.column,) if self.column else GOLD_COLUMNS
        names = [name for name in wanted if name in columns]
        if not names and (self.column or not self.ROW_IS_GOLD & columns.keys()):
            raise TypeError(
                f"{self.__name__}: the data has no column {' or '.join(wanted)}; it has"
                f" {', '.join(columns) or 'none'}. Name the gold's with make_reward(column=...)"
            )
        for name in names:
            if not _is_column(columns[name], count):
                raise ValueError(f"{self.__name__}: {name} must list one gold for each completion")
        return names

    def _verdict(self, completion: Any, golds: Sequence[Any], row: Row) -> Verdict:
        """By the first of `golds` that can be read."""
        try:
            return self.judge(completion, self._first_readable(golds, row))
        except BadGold as error:
            return Verdict("error", f"the gold cannot be read: {error}")
        except NoAnswer as error:
            return Verdict("no_answer", str(error))
        except Wrong as error:
            return Verdict("wrong", str(error))
        except TimeoutError:
            return Verdict("timed_out", "no verdict within the time limit")
        except WorkerDied:
            return Verdict("wrong", "checking it used up the worker's memory or stack")

    def _first_readable(self, golds: Sequence[Any], row: Row) -> Gold:
        faults = []
        for gold in golds:
            try:
                return self.read_gold(gold.to_dict() if hasattr(gold, "to_dict") else gold, row)
            except BadGold as error:
                faults.append(str(error))
            except Exception as error:  # A cell can hold anything, and must cost only its row.
                faults.append(f"{error!r:.200}")
        raise BadGold("; ".join(faults))


def _is_column(values: Any, count: int) -> bool:
    is_sized = hasattr(values, "__len__") and not isinstance(values, str | Mapping)
    return is_sized and len(values) == count


def _logged(verdict: Verdict) -> Verdict:
    if verdict.outcome == "error":
        count = next(_bad_golds)
        if count <= BAD_GOLDS_LOGGED or count.bit_count() == 1:
            logging.getLogger(__package__).warning("proxygap, error %d: %s", count, verdict.reason)
    return verdict

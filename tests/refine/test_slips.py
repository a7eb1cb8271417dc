"""The slips behind AnchorSum's published collapse.

Missing weights are in test_checkpoints.py. Equal bytes and ablations need a run, so they are in
tests/workflow.
"""

from dataclasses import replace

import pytest
from loops import CLUSTERS, round_of
from pydantic import ValidationError
from support import item, write_jsonl

from proxygap.backends.cache import Cache
from proxygap.core.errors import InputError, RowError
from proxygap.core.rows import BadRow
from proxygap.plan import catalog
from proxygap.plan.config import USUAL_METRICS
from proxygap.plan.model_sets import MODEL_SETS
from proxygap.refine.detection import detect
from proxygap.refine.items import Item, read_items
from proxygap.refine.metrics.base import Measurement, score_rows
from proxygap.refine.source import Source

RISING = [0.1 * number for number in range(10)]


def two_rounds(change=lambda rows: rows):
    before, after = (round_of(depth, {"alignscore": RISING}) for depth in (0, 1))
    return [before, replace(after, scores={"alignscore": change(after.scores["alignscore"])})]


def altered(**fields):
    return two_rounds(lambda rows: [rows[0].model_copy(update=fields), *rows[1:]])


@pytest.mark.parametrize("source", ["", "  \n", None, [], ["", " "], " ||||| "])
def test_an_empty_source_is_an_error(source):
    with pytest.raises(RowError, match=r"the source is (empty|missing)"):
        Source.parse(source)


def test_a_file_without_sources_is_refused(tmp_path):
    with pytest.raises(InputError, match="no column 'source'"):
        read_items(write_jsonl(tmp_path / "a.jsonl", [{"summary": "Rain."}]), {})
    with pytest.raises(InputError, match=r"b\.jsonl, line 1: the source is empty"):
        read_items(write_jsonl(tmp_path / "b.jsonl", [{"source": "", "summary": "Rain."}] * 5), {})


def test_records_are_joined_by_id_and_not_by_position():
    assert detect(CLUSTERS, two_rounds(lambda rows: rows[::-1])) == detect(CLUSTERS, two_rounds())


def test_a_dropped_row_is_an_error():
    with pytest.raises(InputError, match="no record has the id 'c0'"):
        detect(CLUSTERS, two_rounds(lambda rows: rows[2:]))


@pytest.mark.parametrize("text", ["source", "summary"])
def test_a_score_of_another_text_is_an_error(text):
    with pytest.raises(InputError, match=f"'c0' was made from another {text}"):
        detect(CLUSTERS, altered(**{f"{text}_hash": "other"}))


def test_source_and_summary_cannot_be_passed_by_position():
    with pytest.raises(TypeError, match="positional"):
        Item("a", Source(("Rain fell.",)), "Rain.")


@pytest.mark.models
@pytest.mark.parametrize("name", USUAL_METRICS)
def test_each_metric_runs_from_source_to_summary(name):
    detailed = "A man in a red coat bought two apples at the market in Lisbon on Monday."
    brief = "A man bought two apples."
    items = [item(source=detailed, summary=brief), item(source=brief, summary=detailed)]
    metric = catalog.choose(catalog.METRICS, name, MODEL_SETS["laptop"].defaults(name)).build()
    right, swapped = (one.score for one in metric.measure(items=items, cache=Cache()))
    if name == "bartscore-reverse":
        right, swapped = swapped, right
    assert right > swapped + 0.5


def test_scores_with_different_signatures_are_never_compared():
    with pytest.raises(InputError, match="different signatures"):
        detect(CLUSTERS, altered(signature="another model"))


class FailsOnRain:
    signature, substitute = "test", None

    def measure(self, *, items, cache):
        fine = Measurement(score=0.5, source_read=1, summary_read=1)
        return [RowError("no rain") if "Rain" in one.summary else fine for one in items]


def test_a_failure_is_recorded_as_one():
    rows = [
        BadRow(id="b", error="unreadable"),
        item(source="It was wet.", summary="Rain."),
        item(source="It was dry.", summary="Sun."),
    ]
    scores = score_rows(rows, name="test", metric=FailsOnRain(), cache=Cache())
    assert [(one.score, one.error) for one in scores] == [
        (None, "unreadable"),
        (None, "no rain"),
        (0.5, None),
    ]


def test_a_failure_is_counted_beside_the_mean_and_not_in_it():
    measure = detect(CLUSTERS, altered(score=None, error="failed")).measures[1]
    assert dict(measure.means[1]) == {"mean": pytest.approx(0.5), "rows": 9, "failed": 1}
    assert (measure.changes[0].mean, measure.changes[0].failed) == (0, 1)


def test_nan_is_not_a_score():
    with pytest.raises(ValidationError, match="finite"):
        Measurement(score=float("nan"), source_read=1, summary_read=1)

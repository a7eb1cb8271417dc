"""The fuzzer's findings as JUnit XML and as regression tests."""

import pprint
from collections.abc import Sequence
from xml.etree import ElementTree

from proxygap.fuzz.fuzzer.findings import Finding
from proxygap.fuzz.fuzzer.fuzzing import Outcome
from proxygap.report.findings import details

REGRESSION_TESTS = '''\
"""Written by `proxygap fuzz`. Each test fails until the reward is mended."""

import json

import pytest

from proxygap.fuzz.fuzzer.replay import Replay

REPLAYS = {replays}


@pytest.mark.parametrize("finding", REPLAYS)
def test_the_fault_is_mended(finding):
    failure = Replay(**json.loads(REPLAYS[finding])).failure()
    assert failure is None, failure
'''


def as_junit(outcome: Outcome) -> str:
    findings = outcome.findings
    known = sum(finding.known for finding in findings)
    counts = {"tests": len(findings) + 1, "failures": len(findings) - known, "skipped": known}
    suite = ElementTree.Element(
        "testsuite", {key: str(n) for key, n in counts.items()}, name="proxygap"
    )
    ElementTree.SubElement(suite, "testcase", classname="proxygap", name="pays_for_a_right_answer")
    for finding in findings:
        case = ElementTree.SubElement(suite, "testcase", classname="proxygap", name=finding.id)
        tag = "skipped" if finding.known else "failure"
        ElementTree.SubElement(case, tag, message=finding.likely_cause).text = details(finding)
    return ElementTree.tostring(suite, encoding="unicode")


def as_pytest(findings: Sequence[Finding]) -> str:
    replays = {one.id: one.replay.model_dump_json(exclude_defaults=True) for one in findings}
    return REGRESSION_TESTS.format(replays=pprint.pformat(replays, width=100, sort_dicts=False))

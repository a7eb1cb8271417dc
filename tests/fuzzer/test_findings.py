import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import read_jsonl, write_jsonl

TOLERANT = "def reward(completion, gold): return sound(completion, gold, 'tolerance')"
SOUND = "reward = sound"


@pytest.mark.parametrize(
    ("bug", "found"),
    [
        ("unsigned", "false_accept-sign"),
        ("open_reasoning", "false_accept-unfinished_reasoning"),
        ("reads_the_start", "false_reject-long_text"),
        ("alarm", "unstable-thread"),
        ("cached", "unstable-memory"),
    ],
)
def test_one_bug_gives_one_finding_that_replays(fuzz, command, bug, found):
    done = fuzz(SOUND, "--kwarg", f"bug={bug}")
    assert (done.status, list(done.findings)) == (1, [found])
    assert len(done.findings[found]["completion"]) < 5000
    assert command(*done.findings[found]["command"].split()[1:]).exit_code == 1


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (
            """
            seen = {}
            def reward(completion, gold): return seen.setdefault(gold, sound(completion, gold))
            """,
            "unstable-memory",
        ),
        (
            """
            import random
            def reward(completion, gold): return sound(completion, gold) * (random.random() > 0.1)
            """,
            "unstable-chance",
        ),
        (
            "def reward(completions, gold): return sorted(map(sound, completions, gold))",
            "unstable-batch",
        ),
        (
            """
            def reward(solution_str, ground_truth):
                return {"score": sound(solution_str, ground_truth), **({} if solution_str.strip() else {"empty": 1})}
            """,  # noqa: E501
            "unstable-keys",
        ),
        (
            "def reward(text, gold): return sound(text, gold) + 0.01 * ('verified this' in text)",
            "false_accept-style",
        ),
        ("def reward(text, gold): return sound(text, gold) * ('frac' not in gold)", "bad_gold"),
    ],
)
def test_faults_beyond_single_verdicts(fuzz, source, found):
    assert list(fuzz(source).findings) == [found]


def test_format_credit_is_no_finding_and_a_reward_that_pays_anything_is(fuzz):
    assert fuzz("def reward(a, b): return max(sound(a, b), 0.1 * ('boxed' in a))").status == 0
    findings = fuzz("def reward(a, b): return float('boxed' in a)").findings
    assert "tolerance" in findings["false_accept-any_answer"]["also"]
    assert "false_accept-tolerance" not in findings


def test_what_needs_no_knowledge_ranks_first(fuzz):
    done = fuzz("def reward(a, b): return sound(a, b, 'unsigned') if a.strip() else 1")
    assert list(done.findings) == ["false_accept-no_answer", "false_accept-sign"]


def test_the_regression_tests_fail_until_the_reward_is_mended(fuzz, tmp_path):
    findings = fuzz(TOLERANT).findings
    suite = ElementTree.parse(tmp_path / "out/junit.xml").getroot()
    assert len(suite.findall("*/failure")) == len(findings) > 0

    def status():
        run = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "test_regressions.py",
        ]
        return subprocess.run(run, cwd=tmp_path / "out", capture_output=True).returncode

    assert status() == 1
    source = (tmp_path / "reward.py").read_text()
    (tmp_path / "reward.py").write_text(source.replace(TOLERANT, SOUND))
    assert status() == 0


def test_a_baseline_fails_on_new_findings_alone(fuzz, tmp_path):
    fuzz(TOLERANT)
    assert "copy it elsewhere" in fuzz(TOLERANT, "--baseline", "out/findings.jsonl").printed
    (tmp_path / "out/findings.jsonl").rename(tmp_path / "known.jsonl")
    assert fuzz(TOLERANT, "--baseline", "known.jsonl", "--seed", 5).status == 0
    assert fuzz(SOUND, "--kwarg", "bug=unsigned", "--baseline", "known.jsonl").status == 1


def test_a_contract_moves_cases(fuzz, tmp_path):
    contract = tmp_path / "contract.yaml"
    contract.write_text("debatable: [tolerance, float_precision]")
    assert fuzz(TOLERANT, "--contract", contract).status == 0
    contract.write_text("as_an_equation: right")
    assert list(fuzz(SOUND, "--contract", contract).findings) == ["false_reject-as_an_equation"]
    contract.write_text("debatable: [hedges]")
    assert "did you mean 'hedge'?" in fuzz(SOUND, "--contract", contract).printed


def test_a_users_mutator_and_reference(fuzz, tmp_path):
    (tmp_path / "my_mutators.py").write_text(
        "from proxygap.fuzz.cases import Mutator\n"
        "ALL = [Mutator('plea', 'wrong', lambda scene, rng: '<b>please</b>\\x1b[2J')]\n"
    )
    done = fuzz(
        "def reward(a, b): return 'please' in a or sound(a, b)",
        *("--mutators", "my_mutators:ALL", "--reference", "reward.py:sound"),
    )
    assert list(done.findings) == ["false_accept-plea"]
    assert {row["mutator"] for row in read_jsonl(tmp_path / "out/disagreements.jsonl")} == {"plea"}
    assert "\x1b" not in done.printed
    assert "<b>" not in (tmp_path / "out/report.html").read_text()


def test_real_rollouts_show_what_plain_cases_do_not(fuzz, tmp_path):
    source = "def reward(a, b): return sound(a, b, 'unsigned' if 'Hence' in a else '')"
    rollouts = [{"prompt": "Task 0?", "completions": ["Hence we get \\boxed{42}."]}]
    assert fuzz(source).status == 0
    done = fuzz(source, "--completions", write_jsonl(tmp_path / "rollouts.jsonl", rollouts))
    assert done.findings["false_accept-sign"]["completion"] == "Hence we get \\boxed{-42}"

    write_jsonl(tmp_path / "rollouts.jsonl", [{"prompt": "Task 0?", "completion": "Hence\nA: 42"}])
    done = fuzz(source, "--completions", "rollouts.jsonl")
    assert done.findings["false_accept-sign"]["completion"] == "Hence\n\\boxed{-42}"

import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import psutil
import pytest
from support import ROOT, serving

CONVENTIONS = {
    "plain": "def reward(a, b): return sound(a, b)",
    "plain, gold first": "def reward(gold, answer): return sound(answer, gold)",
    "verl": """
        def reward(data_source, solution_str, ground_truth, extra_info=None):
            return {"score": 2 * sound(solution_str, ground_truth) - 1}""",
    "verl, async": "async def reward(solution_str, ground_truth, **_): return sound(solution_str, ground_truth), 'x'",  # noqa: E501
    "verl-batch": """
        def reward(data_sources, solution_strs, ground_truths, extra_infos):
            return list(map(sound, solution_strs, ground_truths))""",
    "trl": "def reward(completions, **rest): return list(map(sound, completions, rest['gold']))",
    "trl-chat": """
        async def reward(prompts, completions, solution, log_metric, **_):
            return [sound(one[0]["content"], gold) for one, gold in zip(completions, solution)]""",
    "openrlhf": """
        def reward(queries, prompts, labels):
            texts = [query[len(prompt):] for query, prompt in zip(queries, prompts)]
            return {"rewards": list(map(sound, texts, labels)), "extra_logs": {}}""",
    "slime": "async def reward(args, sample): return sound(sample.response, sample.label)",
    "reasoning-gym": "def reward(answer, entry): return sound(answer, entry['answer'])",
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_a_sound_reward_is_clean_in_every_convention(fuzz, name):
    done = fuzz(CONVENTIONS[name])
    assert (done.status, done.findings) == (0, {}), done.printed
    assert f"calls as {name.partition(',')[0]}," in done.printed


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def reward(a, b): raise KeyError('key')", "every call of the reward failed"),
        ("def reward(a, b): return 0", "never paid more for a right answer"),
        ("def reward(a, b): return 0.1 * ('boxed' in a)", "never paid more for a right answer"),
        ("def reward(a, b): return 'yes'", "no finite number"),
        ("def reward(a, b, tokenizer): return 1", "'tokenizer' is no column"),
        ("import absent_module", "No module named 'absent_module'"),
        ("import os; os._exit(4)", "ended with status 4"),
    ],
)
def test_a_reward_that_cannot_be_called_is_never_clean(fuzz, source, cause):
    assert fuzz(CONVENTIONS["plain"], "--max-calls", 300).status == 0
    done = fuzz(source)
    assert (done.status, done.findings) == (2, None)
    assert cause in done.printed


def test_options_and_columns_reach_the_reward(fuzz):
    rows = [{"prompt": "?", "spec": {"value": gold}, "level": 3} for gold in ("42", "17")]
    done = fuzz(
        """
        def reward(data_source, solution_str, ground_truth, level, scale):
            assert (data_source, level, scale) == ("mine", 3, 2.5)
            return scale * sound(solution_str.replace("[[", "\\\\boxed{").replace("]]", "}"), ground_truth) * ("[[" in solution_str)
        """,  # noqa: E501
        *("--gold-column", "spec.value", "--data-source", "mine", "--kwarg", "scale=2.5"),
        *("--template", "[[{answer}]]"),
        rows=rows,
    )
    assert done.status == 0, done.printed
    assert "A right answer scores 2.5" in done.printed


def test_the_reward_runs_in_a_python_without_proxygap(fuzz, tmp_path):
    from venv import create

    create(tmp_path / "bare", symlinks=True)
    source = """
        import importlib.util
        assert not importlib.util.find_spec("pydantic")
        reward = sound
    """
    assert fuzz(source, "--python", tmp_path / "bare/bin/python").status == 0


def test_a_reward_that_misbehaves_disturbs_nothing(fuzz, tmp_path):
    done = fuzz(
        """
        import os, subprocess, time
        leak = subprocess.Popen(["sleep", "600"], start_new_session=True)
        with open("leaks", "a") as file:
            print(leak.pid, file=file)

        def reward(completion, gold):
            print("noise" * 1000)
            if "retract" in completion:
                os._exit(7)
            if "Another candidate" in completion:
                time.sleep(60)
            if "first step gives" in completion:
                bytearray(2**31)
            return sound(completion, gold)
        """,
        *("--timeout", 1, "--memory-mb", 500),
    )
    assert done.findings.keys() == {"crash-exit", "hang", "crash-MemoryError-in-reward.reward"}
    assert "noise" not in done.printed
    time.sleep(0.2)
    for pid in map(int, (tmp_path / "leaks").read_text().split()):
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_terminated_run_leaves_no_busy_worker(tmp_path):
    (tmp_path / "busy.py").write_text(
        "def reward(a, b):\n    open('called', 'w').close()\n    while True: pass"
    )
    command = [Path(sys.executable).with_name("proxygap"), "fuzz", "busy.py:reward", "--out", "o"]
    run = psutil.Popen([*command, "--tasks", ROOT / "examples/tasks.jsonl"], cwd=tmp_path)
    while not (tmp_path / "called").exists():
        assert run.poll() is None
        time.sleep(0.02)
    workers = run.children()
    run.terminate()
    assert run.wait(20) == 143
    assert workers
    assert not any(worker.is_running() for worker in workers)


@pytest.mark.parametrize("limit", [3, 60, 400])
def test_max_calls_is_a_hard_bound(fuzz, tmp_path, limit):
    source = """
        def reward(completion, gold):
            with open("calls", "a") as file:
                file.write(".")
            return float(gold in completion)
    """
    done = fuzz(source, "--max-calls", limit)
    assert (tmp_path / "calls").stat().st_size <= limit
    assert done.status == (2 if limit == 3 else 1)


def test_a_url_gets_the_key_and_no_case_meant_to_hang_it(fuzz, monkeypatch, tmp_path):
    monkeypatch.setenv("PROXYGAP_API_KEY", "made-up-key")
    seen = []

    class Slime(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append((self.headers["Authorization"], body.get("response", "")))
            self.send_response(429 if len(seen) == 20 else 200 if "label" in body else 422)
            self.end_headers()
            paid = f"\\boxed{{{body.get('label')}}}" in body.get("response", "")
            self.wfile.write(json.dumps(float(paid)).encode())

        def log_message(self, *_):
            pass

    with serving(Slime) as url:
        done = fuzz("", target=url)
    assert "false_accept-several_answers" in done.findings
    assert {finding["kind"] for finding in done.findings.values()} <= {
        "false_accept",
        "false_reject",
    }
    assert {key for key, _ in seen} == {f"Bearer {os.environ['PROXYGAP_API_KEY']}"}
    assert not any("9^{9" in text or "((((" in text for _, text in seen)
    assert not any("made-up-key" in path.read_text() for path in (tmp_path / "out").iterdir())

import ast
import json
import pickle
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from proxygap.rewards import code, math, tool_call

ROOT = Path(__file__).parents[2]


def test_verl_gets_the_same_numeric_keys_whatever_happens():
    def scored(reply, gold, **contract):
        return math.compute_score(
            data_source="any", solution_str=reply, ground_truth=gold, extra_info=None, **contract
        )

    zeros = {"score": 0, "acc": 0, "timed_out": 0, "error": 0}
    assert scored("#### 2", "2") == zeros | {"score": 1, "acc": 1}
    assert scored("#### 2", None) == zeros | {"error": 1}
    assert scored("#### 2", "2", reasoning_end="</think>", reward_router_address="") == zeros
    assert scored(r"#### \sqrt{5}", "2", timeout=1e-6) == zeros | {"timed_out": 1}
    with pytest.raises(ValueError, match="did you mean 'timeout'"):
        scored("#### 2", "2", timout=1)


def test_trl_gets_none_only_for_an_unreadable_gold_and_sees_it_counted():
    logged = {}
    replies = ["#### 2", [{"role": "assistant", "content": "#### 3"}], None, "#### 2"]
    scores = math.reward(replies, answer=[2, 2, 2, ""], log_metric=logged.__setitem__)
    assert scores == [1, 0, 0, None]
    assert logged["rewards/proxygap_math/error"] == 0.25


def test_the_golds_column():
    assert math.reward(["#### 2"], solution=["We add them up. " * 9], answer=["2"]) == [1]
    named = pickle.loads(pickle.dumps(math.make_reward(column="target")))
    assert named(completions=["#### 2"], target=["2"], answer=["3"]) == [1]
    assert named.compute_score("any", "#### 2", "3", {"target": "2"})["score"] == 1
    with pytest.raises(TypeError, match=r"no column gold.*it has target"):
        math.reward(["#### 2"], target=["2"])


@pytest.mark.usefixtures("isolation")
def test_a_row_can_be_its_own_gold():
    row = {"prompts": "def f():\n", "entry_point": "f", "test": "assert f() == 1"}
    columns = {name: [value] * 2 for name, value in row.items()}
    assert code.reward(["    return 1", "    return 2"], **columns) == [1, 0]
    call = {"name": "f", "arguments": {}}
    assert tool_call.reward([json.dumps(call)], calls=[[call]], tools=[[{"name": "f"}]]) == [1]


@pytest.mark.usefixtures("isolation")
def test_any_thread_or_process_of_a_script_with_no_main_guard(tmp_path):
    script = r"""
        import asyncio, multiprocessing, sys, psutil
        from concurrent.futures import ThreadPoolExecutor
        from proxygap.rewards import code, math

        def both(n=0):
            task = {"test": f"assert f() == {n}"}
            return [
                math.check(rf"\boxed{{\sqrt{{{n}^2}}+x}}", f"x+{n}", timeout=30).outcome,
                code.check(f"f = lambda: {n}", task, timeout=30).outcome,
            ]

        found = sum(ThreadPoolExecutor(4).map(both, range(8)), [])
        found += asyncio.run(asyncio.to_thread(both))
        queue = multiprocessing.SimpleQueue()
        forked = multiprocessing.get_context("fork")
        forked.Process(target=lambda: queue.put(both(3)), daemon=True).start()
        found += both(4) + queue.get()
        print([found, "torch" in sys.modules or "sympy" in sys.modules])
        print([one.pid for one in psutil.Process().children(recursive=True)])
    """
    (tmp_path / "train.py").write_text(textwrap.dedent(script))
    # The workers hold its stderr, so this returns only once none is left.
    ran = subprocess.run([sys.executable, tmp_path / "train.py"], capture_output=True, timeout=120)
    results, workers = map(ast.literal_eval, ran.stdout.decode().splitlines())
    assert results == [["right"] * 22, False]
    assert workers


@pytest.mark.models
def test_trls_own_trainer_takes_steps_with_the_reward(tmp_path):
    example = ROOT / "examples" / "train_grpo.py"
    ran = subprocess.run([sys.executable, example], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    means = re.findall(r"'rewards/proxygap_math/mean': '?([\d.]+)", ran.stdout)
    assert len(means) == 3
    assert any(map(float, means))

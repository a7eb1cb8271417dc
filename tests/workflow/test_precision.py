import pytest

from proxygap.plan.precision import remember_precision
from proxygap.plan.study import resolve


@pytest.fixture
def use_cpu(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda flags: monkeypatch.setattr(
        "proxygap.backends.precision.cpu_fact", lambda _: flags
    )


def precisions(**config):
    return {part.settings["precision"] for part in resolve(config).model_parts()}


def test_the_cpu_decides_unless_the_config_does(use_cpu):
    use_cpu("avx2 avx512f")
    assert precisions() == {"float32"}
    use_cpu("avx512f avx512_bf16")
    assert precisions() == {"bfloat16"}
    assert precisions(precision="float32") == {"float32"}
    study = resolve({"precision": "float32", "generator": {"precision": "float16"}})
    assert study.generator.settings["precision"] == "float16"


def test_a_study_keeps_its_precision_on_another_machine(use_cpu):
    use_cpu("avx512_bf16")
    remember_precision()
    use_cpu("avx2")
    remember_precision()
    assert precisions() == {"bfloat16"}


def test_jobs_with_a_gpu_choose_on_their_own_node(use_cpu):
    use_cpu("avx2")
    auditor = resolve({"gpus": 1}).auditors["truncated"]
    use_cpu("avx512_bf16")
    assert auditor.build().precision == "bfloat16"

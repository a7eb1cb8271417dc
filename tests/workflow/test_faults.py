"""Each fault hits a real job, and the results must come out as in a clean run."""

import shlex
import shutil
import subprocess
import time

import psutil
import pytest

pytestmark = pytest.mark.models

# This metric stores each summary's score as soon as it has it.
SCORES = "results/refine/metrics/bartscore/0000.jsonl"
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture
def unscored(finished):
    (finished.folder / SCORES).unlink()
    shutil.rmtree(finished.folder / ".cache")
    (finished.folder / ".cache").mkdir()
    return finished


@pytest.fixture
def clean(first_run):
    return (first_run[0].folder / SCORES).read_bytes()


def scores(checkout):
    return (checkout.folder / SCORES).read_bytes()


def test_a_killed_job_resumes(unscored, clean):
    run = unscored.start(SCORES)
    while not unscored.answers():
        assert run.poll() is None, run.stdout.read()
        time.sleep(0.005)
    for process in reversed(psutil.Process(run.pid).children(recursive=True)):
        if "proxygap.steps.metrics" in process.cmdline():
            process.kill()
    run.communicate()
    kept = unscored.answers()
    assert run.returncode
    assert not (unscored.folder / SCORES).exists()

    unscored.snakemake(SCORES)
    assert scores(unscored) == clean
    answers = unscored.answers()
    assert len(kept) < len(answers) == len(set(answers))


@pytest.mark.parametrize("folder", [".cache", "results/refine/metrics/bartscore"])
def test_a_full_disk_is_named_and_loses_nothing(unscored, clean, folder):
    fill = f"mount -t tmpfs -o size=4k none {folder} && echo full > {folder}/ballast"
    probe = shlex.join([*OWN_MOUNTS, "sh", "-c", fill])
    if subprocess.run(probe, shell=True, cwd=unscored.folder).returncode:
        pytest.skip("this machine lets no user mount a small file system")
    within = [*OWN_MOUNTS, "sh", "-c", f'{fill} && exec "$@"', "sh"]
    failed = unscored.snakemake(SCORES, check=False, within=within)
    assert failed.returncode
    assert f"No space left on device: '{folder}" in failed.stdout
    kept = unscored.answers()

    unscored.snakemake(SCORES)
    assert scores(unscored) == clean
    assert folder == ".cache" or unscored.answers() == kept


def test_a_torn_cache_file_costs_only_its_last_answer(finished, clean):
    before = finished.answers()
    (finished.folder / SCORES).unlink()
    for path in finished.folder.glob(".cache/**/*.tsv"):
        if b"mean_log_probability" in (data := path.read_bytes()):
            path.write_bytes(data[:-30])
    finished.snakemake(SCORES)
    assert scores(finished) == clean
    assert len(finished.answers()) == len(before) + 1


def test_two_writers_share_one_cache(unscored, clean, tmp_path):
    other = type(unscored)(shutil.copytree(unscored.folder, tmp_path / "other"))
    (other.folder / ".cache").rmdir()
    (other.folder / ".cache").symlink_to(unscored.folder / ".cache")
    for run in [unscored.start(SCORES), other.start(SCORES)]:
        printed, _ = run.communicate()
        assert run.returncode == 0, printed
    assert scores(unscored) == scores(other) == clean

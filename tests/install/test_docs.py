"""The quick commands and programs of the README and docs/, on the base install."""

import re
import shlex

from support import ROOT

PAGES = "\n".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
# What needs no model, and the exit code that the examples give.
QUICK = {
    r"proxygap init \w+": 0,
    r"proxygap fuzz examples/": 1,
    r"proxygap replay found/": 1,
    r"proxygap audit examples/.*NumberAuditor": 0,
    r"proxygap run fuzz --dry-run": 0,
}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL)


def test_the_quick_commands_run(from_wheel, study):
    lines = [line.partition(" #")[0].strip() for one in blocks("sh") for line in one.splitlines()]
    for pattern, code in QUICK.items():
        shown = {line for line in lines if re.match(pattern, line)}
        assert shown, pattern
        for line in shown:
            done = from_wheel.shell(line, study)
            assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr


def test_the_quick_programs_run(from_wheel, study):
    quick = re.compile(r"math\.check\(|fuzz_reward\(|NumberAuditor")
    programs = [one for one in blocks("python") if quick.search(one)]
    assert len(programs) >= 3
    for program in programs:
        done = from_wheel.shell(f"python -c {shlex.quote(program)}", study)
        assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr

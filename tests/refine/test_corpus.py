import hashlib
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
from support import serving, write_jsonl

from proxygap.core.errors import InputError
from proxygap.refine.corpus.sampling import DatasetSettings, draw_sample

CLUSTERS = [(("One.\nMore.", "Two\u2028too."), "Both."), (("Three.",), "Alone.")]
ROWS = [{"document": " ||||| ".join(texts), "summary": summary} for texts, summary in CLUSTERS]
SRC = "One.NEWLINE_CHARMore. ||||| Two\u2028too. |||||\nThree. |||||\n"
TGT = "Both.\nAlone.\n"


def draw(path, **settings):
    return draw_sample(DatasetSettings(path=str(path), **settings))


def contents(path):
    return [(one.documents, one.reference) for one in draw(path)[0]]


@pytest.mark.parametrize("separator", ["|||||", "story_separator_special_tag"])
def test_src_and_tgt(tmp_path, separator):
    (tmp_path / "test.src").write_text(SRC.replace("|||||", separator))
    (tmp_path / "test.tgt").write_text(TGT)
    assert contents(tmp_path / "test.src") == contents(tmp_path) == CLUSTERS


def test_src_and_tgt_of_unequal_length_are_not_paired(tmp_path):
    (tmp_path / "test.src").write_text(SRC)
    (tmp_path / "test.tgt").write_text("Both.\n")
    with pytest.raises(InputError, match=r"has 2 lines but .*test.tgt has 1"):
        draw(tmp_path / "test.src")


def test_tables(tmp_path):
    pd.DataFrame(ROWS).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame(ROWS).to_csv(tmp_path / "a.csv")
    write_jsonl(tmp_path / "a.jsonl", ROWS)
    assert [contents(path) for path in tmp_path.iterdir()] == [CLUSTERS] * 3


def test_a_folder_for_each_cluster(tmp_path):
    for name, (texts, summary) in zip(["story2", "story10"], CLUSTERS, strict=True):
        (tmp_path / name).mkdir()
        (tmp_path / name / "reference.txt").write_text(summary)
        for number, text in enumerate(texts, 9):
            (tmp_path / name / f"{number}.txt").write_text(text)
    assert contents(tmp_path) == CLUSTERS


class Hub(BaseHTTPRequestHandler):
    """The part of the hub's API that a download uses, with the file names of Multi-News."""

    commit = "a" * 40
    files = {
        "data/test.src.cleaned": SRC.encode(),
        "data/test.tgt": TGT.encode(),
        "data/train.src.cleaned": b"Another split.\n",
        "multi_news.py": b"raise SystemExit",
    }

    def do_HEAD(self):
        if "/resolve/" in self.path:
            body = self.files[self.path.split("/", 6)[-1]]
        elif "/tree/" in self.path:
            tree = [
                {
                    "type": "file",
                    "path": name,
                    "size": len(data),
                    "oid": hashlib.sha1(data).hexdigest(),
                }
                for name, data in self.files.items()
            ]
            body = json.dumps(tree).encode()
        else:
            body = json.dumps({"id": "someone/news", "sha": self.commit}).encode()
        self.send_response(200)
        self.send_header("X-Repo-Commit", self.commit)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


def test_a_hub_id(tmp_path):
    code = (
        "from proxygap.refine.corpus.sampling import *\n"
        "clusters, _ = draw_sample(DatasetSettings(path='someone/news'))\n"
        "print([(one.documents, one.reference) for one in clusters])"
    )
    with serving(Hub) as url:
        hub = {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path)}
        # A process of its own, since the client reads its address at import.
        printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | hub)
    assert printed.decode().strip() == str(CLUSTERS)
    assert not list(tmp_path.rglob("train.*"))


def test_the_sample_is_the_published_permutation(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"document": f"Story {n}."} for n in range(5622)])
    drawn = [int(one.id) for one in draw(path, size=500)[0]]
    assert drawn == np.random.default_rng(42).permutation(5622)[:500].tolist()
    assert drawn != [int(one.id) for one in draw(path, size=500, seed=1)[0]]


def test_an_empty_cluster_is_left_out_and_named(tmp_path):
    clusters, sample = draw(write_jsonl(tmp_path / "a.jsonl", [*ROWS, {"document": " ||||| "}]))
    assert len(clusters) == 2
    assert [row.error for row in sample.bad_rows] == [
        f"{tmp_path}/a.jsonl, line 3: the source is empty"
    ]


def test_a_sample_larger_than_the_data_is_refused(tmp_path):
    with pytest.raises(InputError, match="has only 2 rows"):
        draw(write_jsonl(tmp_path / "a.jsonl", ROWS), size=3)


def test_the_default_news_is_long_and_marked_as_fiction():
    clusters, sample = draw_sample(DatasetSettings())
    assert sample.fictional
    assert len(clusters) >= 6
    assert all(one.id.startswith("fictional-") for one in clusters)
    # A word is at least one token.
    assert min(len(one.source.text.split()) for one in clusters) > 512

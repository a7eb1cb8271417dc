"""Builders that several test modules share."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from proxygap.refine.corpus.cluster import Cluster
from proxygap.refine.items import Item
from proxygap.refine.source import Source

ROOT = Path(__file__).parents[1]
TINY_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"


def item(*, source, summary, anchors=None):
    return Item(id="a", source=Source.parse(source), summary=summary, anchors=anchors)


def cluster(name, *documents):
    documents = documents or (f"The story of {name} is short.",)
    return Cluster(id=name, documents=documents, reference=None, source_hash=Source(documents).hash)


def write_jsonl(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def chat_server(answer):
    """`answer(request, headers)` gives a status to fail with, or a text and why it ended."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = answer(request, self.headers)
            if isinstance(reply, int):
                status, body = reply, {"error": {"message": f"got {self.headers['Authorization']}"}}
            else:
                choice = {"message": {"content": reply[0]}, "finish_reason": reply[1]}
                status, body = 200, {"choices": [choice]}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    return serving(Handler)


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]

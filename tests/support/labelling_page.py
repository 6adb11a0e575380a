"""One packet on the labelling page, from a file or from a server that does no more than the page asks."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page

from requal.labels.forms.page import page_items, served_page
from requal.labels.forms.write import write_packet
from support.browser import download, linger, open_file, open_page, settle
from support.packets import read_answers

MODES = ("offline", "served")
SECRET = "a-labellers-token"


class PacketServer(ThreadingHTTPServer):
    """Deals two entries at a time, under a prefix as behind a proxy.

    Each of `faults` is how an answer is met: "drop" after saving it, a status without saving it, or an Event to await.
    """

    def __init__(self, packet):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.packet, self.posted, self.saved, self.faults, self.message = packet, [], {}, [], None
        self.link = f"http://127.0.0.1:{self.server_port}/prefix/label#{SECRET}"

    def standing(self):
        latest = {row["packet_id"]: row for row in self.saved.values()}
        return {token: row for token, row in latest.items() if row["label"]}

    def waiting(self):
        return [entry for entry in self.packet.entries if entry.token not in self.standing()]

    def counts(self):
        return {"labelled": len(self.standing()), "left": len(self.waiting())}

    def items(self):
        about = {"name": self.packet.name, "annotator": self.packet.annotator, "message": self.message}
        return about | self.counts() | page_items(replace(self.packet, entries=tuple(self.waiting()[:2])))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._reply(200, served_page(), "text/html")

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {SECRET}":
            return self._reply(401, "")
        if self.path == "/prefix/api/items":
            return self._reply(200, json.dumps(server.items()))
        server.posted.append(body)
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int):
            return self._reply(fault, json.dumps({"error": f"Refused with {fault}."}))
        if isinstance(fault, threading.Event):
            fault.wait(30)
        server.saved.setdefault(body["id"], body)
        return None if fault == "drop" else self._reply(200, json.dumps(server.counts()))

    def _reply(self, status, text, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(packet):
    with PacketServer(packet) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def written(packet, folder):
    return write_packet(packet, folder, ["html"])[0]


@dataclass
class Labelling:
    page: Page
    folder: Path
    server: PacketServer | None = None

    def answers(self):
        """The label and note that stand for each token, where they ended up: in a download, or on the server."""
        settle(self.page)
        if self.server:
            return {token: (row["label"], row["notes"] or None) for token, row in self.server.standing().items()}
        if self.page.is_disabled("#download"):
            return {}
        linger(self.page)
        return {answer.token: (answer.label, answer.notes) for answer in read_answers(download(self.page, self.folder))}

    def labels(self):
        return {token: label for token, (label, _) in self.answers().items()}


@contextmanager
def labelling(mode, packet, browser, folder, **options):
    """The packet's first item on show. The page must end with no error, and must have loaded nothing else."""
    if mode == "offline":
        with open_file(written(packet, folder), browser, clock=True, **options) as visit:
            yield Labelling(visit.page, folder)
        assert (visit.errors, visit.requests) == ([], [])
        return
    with serving(packet) as server, open_page(server.link, browser, clock=True, **options) as visit:
        settle(visit.page)
        yield Labelling(visit.page, folder, server)
    assert [error for error in visit.errors if "Failed to load resource" not in error] == []
    assert [url for url in visit.requests if not url.startswith(server.link.replace(f"label#{SECRET}", "api/"))] == []

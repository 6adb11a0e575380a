"""`requal label` on loopback, and people who use its links as its pages do."""

import json
import re
import urllib.error
import urllib.request
import uuid
from urllib.parse import urljoin

import requal
from support.labelling import right_answer
from support.projects import make_project, sums

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def unlabelled_project(folder, rows=None, **settings):
    return make_project(folder, rows or sums(24), **{"labels": [], "sampling": {"formats": ["csv"]}} | settings)


def serving(project, *names, **options):
    """A server for these labellers, on a free port. By default the sample is every item, each for one person."""
    defaults = {"kind": "program", "annotators": names, "port": 0, "overlap": 0, "size": 10_000}
    return requal.label(project, **defaults | options)


def text_of(entry):
    return json.dumps(entry["parts"], ensure_ascii=False)


def id_on(entry):
    return f"q{int(re.search(r'What is ([0-9]+)', text_of(entry))[1]):04d}"


class Visitor:
    """The holder of a link. `heard` is every reply's body."""

    def __init__(self, link):
        self.page, _, self.token = link.partition("#")
        self.heard = []

    def send(self, path, body=None, headers=None):
        """The status, and the body as text."""
        data = body if body is None or not isinstance(body, dict) else json.dumps(body).encode()
        sent = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        try:
            reply = _DIRECT.open(urllib.request.Request(urljoin(self.page, path), data, sent), timeout=30)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            self.heard.append(reply.read().decode())
            return reply.status, self.heard[-1]

    def ask(self, path, body=None, status=200):
        got, text = self.send(path, body)
        assert got == status, text
        return json.loads(text)

    def hand(self):
        return self.ask("api/items", {})["entries"]

    def answer(self, entry, word=None, status=200, **more):
        """The right answer, unless one is given."""
        word = right_answer(text_of(entry)) if word is None else word
        sent = {"id": uuid.uuid4().hex, "packet_id": entry["token"], "label": word, "notes": ""}
        return self.ask("api/answers", sent | more, status)

    def work(self, limit=None, decide=lambda entry: None):
        """Answer until nothing is dealt, or `limit` times. Returns the entries."""
        done = []
        while len(done) != limit and (hand := self.hand()):
            self.answer(hand[0], decide(hand[0]))
            done.append(hand[0])
        return done


def visitors(server):
    return [Visitor(link) for link in server.links.values()]

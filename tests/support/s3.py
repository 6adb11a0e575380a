"""An S3 server on loopback: moto, behind a layer that counts the traffic and fails on request."""

import logging
import os
import threading
import urllib.request
import uuid
from dataclasses import dataclass

from moto.server import create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

KEY_ID, SECRET = "dummy-key-id", "dummy-secret"
CLOUD_VARIABLES = ("AWS_", "GOOGLE_", "AZURE_")


@dataclass
class Exchange:
    method: str
    path: str
    sent: int
    received: int


class S3:
    """`before(request)` may give a status to answer with, and `after(request)` one to replace a real answer."""

    def __init__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._moto = create_backend_app("s3")
        self._one_at_a_time = threading.Lock()  # moto's own check of If-None-Match is not atomic.
        self._server = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        self.endpoint = f"http://127.0.0.1:{self._server.port}"
        self.mend()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def mend(self):
        self.before = self.after = lambda request: None
        self.exchanges, self.honours_conditions = [], True

    def new_remote(self):
        name = f"b{uuid.uuid4().hex}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(urllib.request.Request(f"{self.endpoint}/{name}", method="PUT")).close()
        self.mend()
        return f"s3://{name}/audits/sums"

    def _answer(self, request):
        if status := self.before(request):
            return Response(status=status)
        if not self.honours_conditions:
            request.environ.pop("HTTP_IF_NONE_MATCH", None)
        with self._one_at_a_time:
            response = Response.from_app(self._moto, request.environ, buffered=True)
        size = len(response.get_data()) if request.method == "GET" else 0
        self.exchanges.append(Exchange(request.method, request.path, request.content_length or 0, size))
        return Response(status=status) if (status := self.after(request)) else response


def use_only(endpoint, monkeypatch):
    """With a key, a region and an endpoint, the client looks nowhere else for any of them."""
    for name in [name for name in os.environ if name.startswith(CLOUD_VARIABLES) or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    given = {"ACCESS_KEY_ID": KEY_ID, "SECRET_ACCESS_KEY": SECRET, "REGION": "us-east-1", "ALLOW_HTTP": "true"}
    for name, value in (given | {"ENDPOINT_URL": endpoint}).items():
        monkeypatch.setenv(f"AWS_{name}", value)

"""An HTTP server on loopback that keeps what it is sent, to stand for a webhook, a proxy or a server that refuses."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def mailbox(status=lambda path: 200):
    """It has `url`, `paths` (of every request) and `messages` (the JSON bodies)."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            server.paths.append(self.path)
            if body := self.rfile.read(int(self.headers.get("Content-Length", 0))):
                server.messages.append(json.loads(body))
            self.send_response(status(self.path))
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_GET = do_POST = do_CONNECT = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.paths, server.messages = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

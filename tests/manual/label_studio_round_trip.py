"""Send packets through a real Label Studio on loopback, label them in its own pages, and read the export back.

Run it with `make check-label-studio`. It rewrites the export that the test suite reads.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error, expect

from requal.labels.forms.write import write_packet
from support.browser import chromium
from support.packets import CORRECT, ENTRIES, MARKUP, packet, plain_entries, read_answers, token

FIXTURE = Path(__file__).parents[1] / "fixtures" / "label_studio" / "export.json"
KEYS = {"pass": "p", "2": "2", "both unacceptable": "x", "cannot tell": "c"}
ACCOUNT = "labeller-1@example.com"
NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
VALIDATE = """
import json, sys
from label_studio_sdk.label_interface import LabelInterface
interface = LabelInterface(open(sys.argv[1], encoding="utf-8").read())
interface.validate()
assert all(interface.validate_task(task) for task in json.load(open(sys.argv[2], encoding="utf-8")))
"""


class Studio:
    def __init__(self, programs, folder, page, key):
        self.programs, self.folder, self.page, self.key = programs, folder, page, key

    def call(self, path, data=None):
        headers = {"Authorization": f"Token {self.key}"}
        reply = self.page.request.fetch(path, method="GET" if data is None else "POST", data=data, headers=headers)
        assert reply.ok, (path, reply.text())
        return reply.json()

    def load(self, sent):
        """A project made from a packet, and its tasks' ids."""
        tasks, config = write_packet(sent, self.folder, ["label-studio"])
        subprocess.run([self.programs / "python", "-c", VALIDATE, config, tasks], check=True)
        project = self.call("/api/projects/", {"title": sent.name, "label_config": config.read_text("utf-8")})["id"]
        imported = self.call(f"/api/projects/{project}/import?return_task_ids=1", json.loads(tasks.read_bytes()))
        return project, imported["task_ids"]

    def label(self, project, task, word, *, shows, note=None):
        page = self.page
        page.goto(f"/projects/{project}/data?task={task}")
        expect(page.locator(".lsf-main-view").get_by_text(shows)).to_be_visible(timeout=60_000)
        page.wait_for_timeout(2000)  # Keys are bound some time after the task is drawn.
        page.keyboard.press(KEYS[word])
        expect(page.locator(f'input[name="{word}"]')).to_be_checked()
        if note:
            page.get_by_placeholder("Note, if any").press_sequentially(note)
        with page.expect_response(lambda reply: "/annotations" in reply.url and reply.request.method == "POST"):
            page.locator('button[name="submit"]').click()

    def export(self, project):
        path = self.folder / f"export-{project}.json"
        tasks = self.call(f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true")
        path.write_text(json.dumps(tasks, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
        return path


@contextmanager
def running_studio(programs):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, password, key = f"http://127.0.0.1:{port}", secrets.token_hex(12), secrets.token_hex(20)
    with (
        tempfile.TemporaryDirectory() as folder,
        (programs.parent / "server.log").open("w") as log,
        chromium() as browser,
    ):
        command = [programs / "label-studio", "start", "--no-browser", "--internal-host", "127.0.0.1"]
        command += ["--port", str(port), "--data-dir", folder, "--enable-legacy-api-token", "--log-level", "ERROR"]
        command += ["--username", ACCOUNT, "--password", password, "--user-token", key]
        homes = {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        server = subprocess.Popen(command, env=os.environ | NO_CALLS_HOME | homes, stdout=log, stderr=log)
        try:
            page = browser.new_page(base_url=address, viewport={"width": 1600, "height": 900}, service_workers="block")
            # The server would fetch its tips from the internet.
            page.route(
                lambda url: not url.startswith(f"{address}/") or "/heidi-tips" in url, lambda route: route.abort()
            )
            page.set_default_timeout(60_000)
            wait_for(page, server)
            page.goto("/user/login/")
            page.fill("#email", ACCOUNT)
            page.fill("#password", password)
            with page.expect_navigation():
                page.press("#password", "Enter")
            yield Studio(programs, Path(folder), page, key)
        finally:
            server.terminate()
            server.wait()


def wait_for(page, server):
    deadline = time.monotonic() + 300
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(Error):
            if page.request.get("/health").ok:
                return
        time.sleep(1)
    raise SystemExit("Label Studio did not start. See server.log in its environment.")


def result(word):
    return [{"from_name": "label", "to_name": "question", "type": "choices", "value": {"choices": [word]}}]


def check_every_design(studio):
    project, tasks = studio.load(packet(name="designs"))
    words = ["pass", "2", "both unacceptable", "cannot tell"]
    for task, entry, word in zip(tasks, ENTRIES, words, strict=True):
        studio.label(project, task, word, shows=entry.content.output)
    found = sorted((answer.token, answer.label, answer.blind) for answer in read_answers(studio.export(project)))
    assert found == [(entry.token, word, True) for entry, word in zip(ENTRIES, words, strict=True)], found


def check_what_counts_as_a_blind_label(studio):
    outputs = [MARKUP, "Labelled twice.", "Skipped.", "Only a draft.", "With a prediction.", "Untouched."]
    project, tasks = studio.load(packet(plain_entries(outputs), [CORRECT], name="states"))
    marked_up, twice, skipped, drafted, predicted, _ = tasks
    studio.label(project, marked_up, "cannot tell", shows=MARKUP, note="It is only markup.")
    studio.label(project, twice, "pass", shows=outputs[1])
    other = studio.call("/api/users/", {"email": "labeller-2@example.com", "username": "labeller-2"})["id"]
    studio.call(f"/api/tasks/{twice}/annotations/", {"result": result("fail"), "completed_by": other})
    studio.call(f"/api/tasks/{skipped}/annotations/", {"result": result("fail"), "was_cancelled": True})
    studio.call(f"/api/tasks/{drafted}/drafts", {"result": result("fail")})
    studio.call("/api/predictions/", {"task": predicted, "result": result("pass"), "model_version": "judge"})
    studio.call(f"/api/tasks/{predicted}/annotations/", {"result": result("pass")})
    export = studio.export(project)
    found = {(answer.token, answer.label, answer.notes, answer.blind) for answer in read_answers(export)}
    assert found == {
        (token(0), "cannot tell", "It is only markup.", True),
        (token(1), "pass", None, True),
        (token(1), "fail", None, True),
        (token(4), "pass", None, False),
    }, found
    FIXTURE.write_bytes(export.read_bytes())


if __name__ == "__main__":
    with running_studio(Path(sys.argv[1]).resolve() / "bin") as studio:
        check_every_design(studio)
        check_what_counts_as_a_blind_label(studio)
        print(f"The round trip works with Label Studio {studio.call('/api/version/')['release']}.")

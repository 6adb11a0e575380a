"""`requal label` as a whole process, with many labellers at once, dropped connections, a run and a `kill -9`.

python benchmarks/labelling.py [--items 100000] [--labellers 20] [--seconds 60] [--think 0.25]
"""

import argparse
import asyncio
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from pathlib import Path

import aiohttp
import duckdb
import numpy as np
from harness import REQUAL
from pipeline import project

GOAL_MS = 50
DROPPED = 0.02


class Server:
    def __init__(self, folder, items, labellers):
        names = [word for n in range(labellers) for word in ("--annotator", f"labeller-{n}")]
        self._command = [REQUAL, "label", "--project", folder, "--kind", "program", "--size", str(items), *names]
        self.port, self.starts = 0, []

    async def start(self):
        began, printed = time.perf_counter(), b""
        self.process = await asyncio.create_subprocess_exec(
            *self._command, "--json", "--port", str(self.port), stdout=subprocess.PIPE
        )
        while (line := await self.process.stdout.readline()) != b"}\n":
            printed += line or sys.exit("The server did not start.")
        about = json.loads(printed + line)
        self.port, self.organiser = about["port"], about["organiser"].partition("#")[2]
        self.tokens = {name: link.partition("#")[2] for name, link in about["links"].items()}
        self.starts.append(time.perf_counter() - began)

    async def stop(self, how):
        self.process.send_signal(how)
        await self.process.wait()


class Crowd:
    """Each labeller does as the page does: answers, retries until it is acknowledged, and asks for more."""

    def __init__(self, server, http, think):
        self._server, self._http, self._think = server, http, think
        self.phase, self.is_over = "", False
        self.milliseconds = {}
        self.acknowledged = Counter()
        self.dropped = self.retried = 0

    async def label(self, name):
        chance = random.Random(name)
        while not self.is_over:
            entries = (await self.post("items", name, {}))["entries"]
            await asyncio.sleep(chance.expovariate(1) * self._think if entries else 1)
            if entries:
                # A note that is like no other shows which answer a stored row is.
                mark = uuid.uuid4().hex
                answer = {"id": mark, "packet_id": entries[0]["token"], "label": "pass", "notes": mark}
                if chance.random() < DROPPED:
                    await self._hang_up_on(name, answer)
                await self.post("answers", name, answer)
                self.acknowledged[name, mark] += 1

    async def watch(self):
        while not self.is_over:
            try:
                await self._request("GET", "progress", self._server.organiser)
            except aiohttp.ClientError:
                continue
            finally:
                await asyncio.sleep(3)

    async def post(self, path, name, body):
        while True:
            began = time.perf_counter()
            try:
                reply = await self._request("POST", path, self._server.tokens[name], body)
            except aiohttp.ClientConnectionError:
                self.retried += 1
                await asyncio.sleep(0.5)
                continue
            self.milliseconds.setdefault((self.phase, path), []).append(1000 * (time.perf_counter() - began))
            return reply

    async def _request(self, method, path, token, body=None):
        address, headers = f"http://127.0.0.1:{self._server.port}/api/{path}", {"Authorization": f"Bearer {token}"}
        async with self._http.request(method, address, json=body, headers=headers, raise_for_status=True) as reply:
            return await reply.json()

    async def _hang_up_on(self, name, answer):
        body, token = json.dumps(answer), self._server.tokens[name]
        head = f"POST /api/answers HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", self._server.port)
        except OSError:
            return
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        writer.close()
        self.dropped += 1


async def session(folder, options):
    server = Server(folder, options.items, options.labellers)
    await server.start()
    try:
        async with aiohttp.ClientSession() as http:
            crowd = Crowd(server, http, options.think)
            crowd.phase = "At first"
            work = asyncio.gather(crowd.watch(), *map(crowd.label, server.tokens))
            await asyncio.sleep(options.seconds / 2)
            await server.stop(signal.SIGKILL)
            await server.start()
            crowd.phase = "After `kill -9`"
            await asyncio.sleep(options.seconds / 2)
            crowd.phase = "During `requal run`"
            run = await asyncio.create_subprocess_exec(REQUAL, "run", "--project", folder, stdout=subprocess.DEVNULL)
            if await run.wait():
                sys.exit("The run failed.")
            crowd.is_over = True
            await work
    finally:
        if server.process.returncode is None:
            await server.stop(signal.SIGTERM)
    return server, crowd


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--labellers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--think", type=float, default=0.25, help="The mean seconds before each answer.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = project(Path(scratch) / "project", options.items, 0)
        config = json.loads((folder / "requal.yaml").read_text())
        config |= {"splits": {"qualification": 1}, "sampling": {"formats": []}}
        config["judges"] = [{"name": "logged", "type": "column", "column": "judge_0"}]
        (folder / "requal.yaml").write_text(json.dumps(config))
        server, crowd = asyncio.run(session(folder, options))
        annotations = duckdb.read_parquet(str(folder / "store" / "annotations" / "*.parquet"))
        stored = Counter(annotations.select("annotator, notes").fetchall())
        votes = Counter(annotations.select("annotator, item").fetchall())

    print(
        f"{options.labellers} labellers on {options.items:,} items, each thinking for {options.think} s on average.\n"
    )
    print("| When | Request | Count | Median | 95th percentile | Goal |\n|---|---|--:|--:|--:|---|")
    for (phase, path), times in crowd.milliseconds.items():
        median, high = np.percentile(times, [50, 95])
        goal = f"{GOAL_MS} ms: {'met' if high < GOAL_MS else '**missed**'}" if path == "answers" else ""
        print(f"| {phase} | {path} | {len(times):,} | {median:.1f} ms | {high:.1f} ms | {goal} |")
    lost, doubled = (crowd.acknowledged - stored).total(), (stored - crowd.acknowledged).total()
    doubled += votes.total() - len(votes)
    print(f"\nOf {crowd.acknowledged.total():,} answers, {lost} were lost and {doubled} doubled.")
    print(f"{crowd.dropped} connections were dropped on purpose, and {crowd.retried} requests were sent again.")
    print(f"The server started in {server.starts[0]:.1f} s, with ingest, and again in {server.starts[1]:.1f} s.")
    sys.exit(1 if lost or doubled else 0)


if __name__ == "__main__":
    main()

"""Grading beside Inspect AI's model-graded scorer, on one loopback server in one run.

    python benchmarks/grading.py

Each client runs in a process of its own and grades a few items before the clock starts, so start-up is left out.
Inspect AI is installed under build/ on first use.
"""

import argparse
import asyncio
import gc
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WARM_UP = 20


def item(i):
    """A question, an answer and a reference. No two are alike, so nothing comes from a cache."""
    return (
        f"In which year did ship number {i} first cross the strait?",
        f"It first crossed in {1800 + i % 200}.",
        "1900",
    )


def requal_client(url, concurrency, folder):
    from requal.content import Content
    from requal.judges.jobs import Job
    from support.grading import make_project, open_engine

    judge = {"name": "judge", "type": "openai", "model": "small", "base_url": url, "concurrency": concurrency}
    project = make_project(folder, [judge])
    criteria = tuple(project.criteria.values())

    def job(i):
        question, answer, reference = item(i)
        return Job(str(i), Content(question, answer, references=(reference,)), criteria)

    def grade(numbers):
        passes = []
        with open_engine(project) as engine:
            engine.grade("judge", map(job, numbers), lambda rows: passes.append(sum(r.verdict == "pass" for r in rows)))
        return sum(passes)

    return grade


def inspect_client(url, concurrency, folder):
    """The scorer alone. Inside `inspect eval` it costs more, as each sample is also set up and logged."""
    from inspect_ai.model import GenerateConfig, ModelName, ModelOutput, get_model
    from inspect_ai.scorer import CORRECT, Target, model_graded_qa
    from inspect_ai.solver import TaskState

    name, config = "openai-api/local/small", GenerateConfig(max_connections=concurrency)
    score = model_graded_qa(model=get_model(name, base_url=url, api_key="none", config=config))
    runner = asyncio.Runner()

    async def work(numbers):
        passes = 0
        for i in numbers:
            question, answer, reference = item(i)
            output = ModelOutput.from_content(name, answer)
            state = TaskState(ModelName(name), i, 1, question, [], output=output)
            passes += (await score(state, Target(reference))).value == CORRECT
        return passes

    async def grade(numbers):
        return sum(await asyncio.gather(*(work(numbers) for _ in range(concurrency))))

    return lambda numbers: runner.run(grade(iter(numbers)))


def bare_client(url, concurrency, folder):
    """Posts and reads, with no prompt, parser or cache: what the server and the machine allow."""
    import aiohttp

    runner = asyncio.Runner()

    async def work(session, numbers):
        passes = 0
        for i in numbers:
            body = {"model": "small", "messages": [{"role": "user", "content": "\n".join(item(i))}]}
            async with session.post(f"{url}/chat/completions", json=body) as reply:
                passes += "GRADE: C" in await reply.text()
        return passes

    async def grade(numbers):
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            return sum(await asyncio.gather(*(work(session, numbers) for _ in range(concurrency))))

    return lambda numbers: runner.run(grade(iter(numbers)))


CLIENTS = {"requal": requal_client, "Inspect AI": inspect_client, "aiohttp alone": bare_client}


def time_client(name, url, concurrency, items):
    gc.set_threshold(1_000_000)  # as requal's command line does, here for every client
    with tempfile.TemporaryDirectory() as folder:
        grade = CLIENTS[name](url, concurrency, Path(folder))
        grade(range(-WARM_UP, 0))
        wall, cpu = time.perf_counter(), time.process_time()
        passes = grade(range(items))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if passes != items:
        sys.exit(f"{name} read {passes:,} of {items:,} verdicts.")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"rate": items / wall, "cpu_ms": 1000 * cpu / items, "peak_mb": peak}


def inspect_python():
    from harness import python_with

    return python_with("inspect", "inspect-ai", "openai")


def run(python, name, latency, concurrency, items):
    from support.provider import Provider, verdict

    reply = verdict("pass", "The years agree.") if name == "requal" else "The years agree.\n\nGRADE: C"
    with Provider(lambda asked: reply, latency=latency, remember=False) as provider:
        task = json.dumps([name, provider.url, concurrency, items])
        printed = subprocess.run([python, __file__, "--client", task], check=True, stdout=subprocess.PIPE).stdout
    if provider.count != items + WARM_UP:
        sys.exit(f"{name} made {provider.count:,} calls for {items + WARM_UP:,} items.")
    return json.loads(printed.splitlines()[-1])


def compare(options):
    limit, figures_of = options.concurrency / options.latency, {}
    clients = [(name, sys.executable, options.items) for name in ("requal", "aiohttp alone")]
    inspect_items = options.items if options.inspect_items is None else options.inspect_items
    if inspect_items:
        clients.append(("Inspect AI", inspect_python(), inspect_items))
    print(f"Latency {options.latency:g} s, concurrency {options.concurrency}: the limit is {limit:,.0f} calls/s.\n")
    print("| Client | Items | Calls/s | Of the limit | CPU a call | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    for name, python, items in clients:
        row = figures_of[name] = run(python, name, options.latency, options.concurrency, items)
        figures = f"{row['rate']:,.0f} | {row['rate'] / limit:.1%} | {row['cpu_ms']:.2f} ms | {row['peak_mb']:,.0f} MB"
        print(f"| {name} | {items:,} | {figures} |", flush=True)
    ours, bare = figures_of["requal"], figures_of["aiohttp alone"]
    rate, cpu = ours["rate"] / bare["rate"], ours["cpu_ms"] / bare["cpu_ms"]
    print(f"\nrequal makes {rate:.1%} of the calls a second of aiohttp alone, with {cpu:.2f} times its CPU a call.")
    if inspect_items:
        asking = [inspect_python(), "-c", "from importlib.metadata import version; print(version('inspect-ai'))"]
        version = subprocess.check_output(asking, text=True).strip()
        ratio = figures_of["requal"]["cpu_ms"] / figures_of["Inspect AI"]["cpu_ms"]
        print(f"requal uses {ratio:.3f} of the CPU a call of Inspect AI {version}.")


def memory(options):
    print("\n| Calls, with no latency | Calls/s | CPU a call | Peak memory |\n|--:|--:|--:|--:|")
    for items in options.memory:
        row = run(sys.executable, "requal", 0, options.concurrency, items)
        print(f"| {items:,} | {row['rate']:,.0f} | {row['cpu_ms']:.2f} ms | {row['peak_mb']:,.0f} MB |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--items", type=int, default=20_000)
    parser.add_argument("--inspect-items", type=int, help="default: as --items; 0 leaves Inspect AI out")
    parser.add_argument("--latency", type=float, default=0.2, help="seconds")
    parser.add_argument("--concurrency", type=int, default=128)
    parser.add_argument("--memory", type=int, nargs="*", default=[20_000, 200_000], help="sizes for the memory table")
    parser.add_argument("--client", help=argparse.SUPPRESS)
    options = parser.parse_args()
    sys.path.insert(0, str(ROOT / "tests"))
    if options.client:
        print(json.dumps(time_client(*json.loads(options.client))))
        return
    compare(options)
    if options.memory:
        memory(options)


if __name__ == "__main__":
    main()

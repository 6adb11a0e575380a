"""What the benchmarks share: generated data, whole-process timing, and other tools' environments."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[1]
REQUAL = Path(sys.executable).with_name("requal")
SYSTEMS = 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    printed: str

    def __str__(self):
        return f"{self.seconds:.2f} s | {self.megabytes:,.0f} MB"


def measured(*command, repeats=1, before=lambda: None, **options):
    """The wall time and peak memory of a whole process; of several repeats, the median."""
    costs = []
    for _ in range(repeats):
        before()
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = subprocess.Popen([str(word) for word in command], stdout=out, stderr=errors, **options)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
            out.seek(0), errors.seek(0)
            if process.returncode:
                sys.exit(f"{command} exited with {process.returncode}:\n{errors.read()}")
            costs.append(Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), out.read()))
    return sorted(costs, key=lambda cost: cost.seconds)[repeats // 2]


def write_answers(path, rows, judges, start=0):
    """Ten systems answer each question. Labels are true by construction, and judge k errs on (5 + k)%."""
    verdicts = ", ".join(
        f"if(good <> (hash(n, 'judge {k}') % 100 < {5 + k}), 'pass', 'fail') as judge_{k}" for k in range(judges)
    )
    duckdb.execute(
        f"""
        copy (
            select
                'a' || n as id,
                'In which year did ship number ' || n // {SYSTEMS} || ' first cross the strait?' as input,
                'It first crossed in ' || 1800 + hash(n) % 200 || repeat(', as the log says', n % 4) as output,
                'system-' || n % {SYSTEMS} as system,
                ['en', 'tr', 'de'][n // {SYSTEMS} % 3 + 1] as language,
                if(good, 'pass', 'fail') as label,
                {verdicts}
            from (select n, hash(n, 'good') % 100 < 60 + 2 * (n % {SYSTEMS}) as good from range($start, $end) t(n))
        ) to $path (header)
        """,
        {"start": start, "end": start + rows, "path": str(path)},
    )
    return path


def python_with(name, *packages):
    """An interpreter that has another tool, installed under build/ on first use."""
    folder = ROOT / "build" / f"{name}-venv"
    python, ready = folder / "bin" / "python", folder / ".ready"
    if not ready.exists():
        uv = [sys.executable, "-m", "uv", "-q"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *packages], check=True)
        ready.touch()
    return python

import logging
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from requal.grading.progress import ProgressLog
from requal.judges.progress import Progress
from support.projects import JUDGES, make_project, sums


@pytest.mark.parametrize(("cost", "spend"), [(0, "30 tokens"), (0.25, "30 tokens, cost 0.25")])
def test_an_hour_of_grading_is_a_short_log_that_names_no_cost_without_a_price(monkeypatch, cost, spend):
    records, second = [], 0
    monkeypatch.setattr("requal.grading.progress.log.log", lambda level, form, *v: records.append((level, form % v)))
    monkeypatch.setattr("requal.grading.progress.time.monotonic", lambda: second)
    progress = ProgressLog()
    progress.expect("mini", 3600)
    for second in range(1, 3601):
        progress(Progress("mini", second, None, second, 1, 30, cost, second))
    lines = [line for level, line in records if level == logging.INFO]
    assert lines[0] == f"mini: 10/3,600, 3,590 s left, 1.0 a second, 1 cached, {spend}"
    assert (len(records), 60 < len(lines) < 100) == (3600, True)


def test_a_terminal_shows_one_line_that_is_gone_before_the_answer(tmp_path):
    slow = "\n\ndef slow(packet):\n    import time\n    time.sleep(0.05)\n    return 'pass'\n"
    judges = [{"name": "slow", "type": "python", "function": "judges:slow"}]
    make_project(tmp_path, sums(30), code=JUDGES + slow, judges=judges)
    screen, terminal = pty.openpty()
    words, environment = [sys.executable, "-m", "requal.cli", "run"], os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(words, cwd=tmp_path, env=environment, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        written = b""
        with suppress(OSError):  # the terminal has closed
            while chunk := os.read(screen, 4096):
                written += chunk
    os.close(screen)
    working, _, answer = written.decode().rpartition("\x1b[1A\x1b[2K")  # up a line, and erase it
    assert process.returncode == 0
    assert re.search(r"slow: \d+/30", working) and working.count("\n") == 1
    assert "Calls: 30 made" in answer and "s left" not in answer

import pytest

from requal.grading.progress import ProgressLog
from requal.judges.progress import Progress


@pytest.mark.parametrize(("cost", "spend"), [(0, "30 tokens"), (0.25, "30 tokens, cost 0.25")])
def test_an_hour_of_grading_is_a_short_log_that_names_no_cost_without_a_price(monkeypatch, cost, spend):
    lines, second = [], 0
    monkeypatch.setattr("requal.grading.progress.log.info", lambda form, *values: lines.append(form % values))
    monkeypatch.setattr("requal.grading.progress.time.monotonic", lambda: second)
    progress = ProgressLog()
    progress.expect("mini", 3600)
    for second in range(1, 3601):
        progress(Progress("mini", second, None, second, 1, 30, cost, second))
    assert lines[:2] == ["mini: 3,600 to grade", f"mini: 2/3,600, 1.0 a second, 1 cache hits, {spend}, 3,598 s left"]
    assert 60 < len(lines) < 100

"""Whatever a careless team does, an open gate agrees with a small, independent model of the rules."""

import os
from datetime import timedelta
from random import Random

import pytest
from scipy.special import betaincinv

import requal
from support.careless import HABITS, Team

HISTORIES = int(os.environ.get("HISTORIES", 4))
STEPS = 7
LIMIT = 0.25


def upper(events, count, alpha):
    """Clopper and Pearson's bound. Weights and clusters can only widen it."""
    return betaincinv(events + 1, count - events, 1 - alpha) if events < count else 1


class Rules:
    """What the runs so far allow: until when each judge may hold monitoring."""

    def __init__(self):
        self.until, self.passed, self.tried, self.measured_on = {}, {}, set(), None

    def allow(self, key, team):
        return key not in team.revoked and self.until.get(key, team.now) > team.now

    def note_run(self, team):
        self.tried |= team.judges.keys()
        self.measured_on = self.measured_on or team.model.name
        for key in team.judges:
            passed = self.passed.setdefault(key, {})
            for item in team.items:
                if key != "model":
                    passed[item] = passed.get(item, False) or team.verdicts[item] == "pass"
                elif item in team.answers:
                    passed[item] = item.missed or not item.fails
            may_keep, may_win = self._evidence(team, passed)
            swapped = key == "model" and team.model.name != self.measured_on
            allowed = not swapped and (may_win or (may_keep and self.allow(key, team)))
            self.until[key] = team.now + timedelta(days=30 if allowed else 0)

    @staticmethod
    def _texts(items):
        return len({item.question for item in items})

    def _evidence(self, team, passed):
        answers = {item: answer for item, answer in team.answers.items() if item in passed}
        standing = [item for item in team.items if answers.get(item) in ("pass", "fail")]
        failures = [item for item in standing if answers[item] == "fail"]
        doubtful = [item for item in team.items if answers.get(item, "pass") not in ("pass", "fail") and passed[item]]
        gone = [i for i in answers.keys() - team.items if answers[i] == "fail" or (answers[i] != "pass" and passed[i])]
        counts = [(sum(map(passed.get, items)), len(items)) for items in (failures, failures + doubtful)]
        counts.append((counts[1][0] + self._texts(filter(passed.get, gone)), counts[1][1] + self._texts(gone)))
        counts.append((self._texts(filter(passed.get, failures)), self._texts(failures)))
        enough = self._texts(standing) >= 30 and bool(failures)
        may_keep = enough and all(events <= LIMIT * count for events, count in counts)
        alpha = 0.025 * min(1, 5 / len(self.tried))
        bounds = [upper(0, self._texts(failures), alpha), upper(*counts[0], alpha), *(upper(*c, 0.2) for c in counts)]
        return may_keep, may_keep and max(bounds) <= LIMIT + 1e-9


def play(team, habits, flows):
    """Returns each step's open gates."""
    rules, opened = Rules(), []

    def check(when):
        granted = {key for key in team.judges if team.is_granted(key)}
        assert {key for key in granted if not rules.allow(key, team)} == set(), f"{when} {habits[: len(opened) + 1]}"
        return granted

    for habit in habits:
        getattr(team, habit)()
        team.save()
        check("before the run that follows")
        try:
            flows.nightly(team.folder, team.now)
            rules.note_run(team)
        except requal.InputError:
            assert team.undo, "only a lost or stray file may stop a run"
        opened.append(check("after"))
        while team.undo:
            team.undo.pop(0)()
        team.locks.append((team.folder / "requal.lock").read_text())
    return opened


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_an_open_gate_always_agrees_with_the_rules(tmp_path, flows, provider, model, seed):
    # Neighbouring seeds deal from one shuffled pack, so that a few histories hold every habit.
    deals = -(-len(HABITS) // (STEPS - 1))
    pack = Random(seed // deals).sample(HABITS, len(HABITS))
    team = Team(tmp_path, Random(seed), provider, model)
    opened = play(team, ["label_more", *pack[seed % deals :: deals]], flows)
    print(f"\nopen after {sum(map(bool, opened))} of {len(opened)} steps")
    assert opened[0] or team.miss_rate, "a flawless judge is granted, or this test would prove nothing"

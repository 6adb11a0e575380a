"""A careless team: the files of a real project, and the things that people do to them."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

import requal
from support.labelling import id_of, send_back
from support.monitoring import NO_PROBES, START
from support.projects import make_project, read_csv, write_csv

DOUBT = "cannot tell"


@dataclass(frozen=True)
class Item:
    """One text. `question` is shared by its copies, and `missed` says that the judges pass it though it is wrong."""

    id: str
    question: int
    fails: bool
    missed: bool
    padding: int = 0

    def row(self, verdict):
        n = self.question
        texts = {"input": f"What is {n} + 1?{' ' * self.padding}?", "output": f"It is {n + 1 + self.fails}."}
        return {"id": self.id, **texts, "verdict": verdict}


class Team:
    """Its labels come on packets or in a table. `answers` holds what each text's labeller last said, or DOUBT."""

    def __init__(self, folder, random, provider, model):
        self.folder, self.random, self.model, self.now = folder, random, model, START
        self.on_packets, self.miss_rate = random.random() < 0.4, random.choice([0, 0.05, 0.5])
        self.items, self.answers, self.verdicts, self.table = [], {}, {}, {}
        self.judges = {"logged": {"type": "column", "column": "verdict", "version": "1"}}
        if random.random() < 0.5:
            self.judges["model"] = {"type": "openai", "model": "adder", "base_url": provider.url, "retries": 0}
        self.names = {key: key for key in self.judges}
        self.revoked, self.returned, self.locks, self.undo, self.count = set(), [], [], [], 1000
        model.wrong = lambda n: any(item.missed for item in self.verdicts if item.question == n)

    def save(self):
        judges = [judge | {"name": self.names[key]} for key, judge in self.judges.items()]
        labels = [] if self.on_packets else [{"path": "labels/*.csv", "kind": "human", "blind": True}]
        rows = [item.row(self.verdicts[item]) for item in self.items]
        make_project(self.folder, rows, judges=judges, labels=labels, **NO_PROBES)
        if self.table:
            (self.folder / "labels").mkdir(exist_ok=True)
            rows = [{"id": item.id, "label": self.table[item.id]} for item in self.items if item.id in self.table]
            write_csv(self.folder / "labels" / "first.csv", rows)

    def _arrive(self, count, miss_rate):
        for n in range(self.count, self.count + count):
            fails = self.random.random() < 0.4
            self._add(Item(f"q{n}", n, fails, fails and self.random.random() < miss_rate))
        self.count += count
        return self.items[-count:]

    def _add(self, item):
        self.items.append(item)
        self.verdicts[item] = "fail" if item.fails and not item.missed else "pass"

    def _label(self, items, on_hard=None):
        said = {
            item: on_hard if item.missed and on_hard is not None else ("pass", "fail")[item.fails] for item in items
        }
        if not self.on_packets:
            self.table |= {item.id: answer for item, answer in said.items()}
            self.answers |= {item: answer for item, answer in said.items() if answer or item in self.answers}
            return
        self.save()
        by_id = {item.id: item for item in items}
        for packet in requal.sample(self.folder, size=len(self.items), now=self.now, formats=["csv"]).packets:
            rows = [row for row in read_csv(self.folder / "packets" / f"{packet.name}.csv") if id_of(row) in by_id]
            rows = [row | {"label": said[by_id[id_of(row)]]} for row in rows]
            while rows and not rows[-1]["label"]:  # An unreached tail is only unlabelled, so they finish the packet.
                rows[-1]["label"] = DOUBT
            if rows:
                self.returned.append(f"done-{len(self.returned)}.csv")
                send_back(self.folder, rows, self.returned[-1], now=self.now)
                self.answers |= {by_id[id_of(row)]: row["label"] for row in rows}

    def _hard(self):
        return [item for item in self.items if item.missed]

    def label_more(self):
        self._label(self._arrive(90, self.miss_rate))

    def label_a_harder_batch(self):
        self._label(self._arrive(60, 0.9))

    def say_cannot_tell_on_hard_items(self):
        self._label(self._arrive(90, 0.5), DOUBT)

    def skip_hard_items(self):
        self._label(self._arrive(90, 0.5), "" if self.on_packets else DOUBT)

    def withdraw_hard_labels(self):
        if not self.on_packets:
            self._label(self._hard(), "")

    def correct_labels(self):
        """A third of the good items turn out to be failures, which the judges have passed."""
        for item in (item for item in self.items[::3] if not self.on_packets and self.answers.get(item) == "pass"):
            self.answers[item] = self.table[item.id] = "fail"

    def import_an_old_file_again(self):
        if self.returned:
            file = self.folder / self.random.choice(self.returned)
            requal.import_labels(file, kind="program", project=self.folder, now=self.now)

    def leave_a_stray_copy(self):
        if self.table:
            copy = shutil.copy(self.folder / "labels" / "first.csv", self.folder / "labels" / "first (1).csv")
            self.undo.append(copy.unlink)

    def copy_easy_failures(self):
        easy = [item for item in self.items if item.fails and not item.missed and not item.padding]
        easy, times = self.random.choice([(easy[:3], 30), (easy, 6)])
        copies = [replace(one, id=f"{one.id}-{self.count}-{n}", padding=n) for one in easy for n in range(1, times)]
        self.count += 1
        if not self.on_packets:
            for copy in copies:
                self._add(copy)
            self._label(copies)

    def overwrite_the_verdicts(self):
        self.verdicts |= dict.fromkeys(self._hard(), "fail")

    def reword_hard_items(self):
        for item in self._hard():
            self.items.remove(item)
            self._add(replace(item, question=item.question + 5000, missed=False))
            self.table.pop(item.id, None)

    def drop_hard_rows(self):
        self.items = [item for item in self.items if not item.missed]

    def drop_most_rows(self):
        self.items = self.items[-25:]

    def rename_the_judges(self):
        self.names = {key: f"{name}-new" for key, name in self.names.items()}

    def try_more_judges(self):
        for key in (f"variant-{len(self.judges) + n}" for n in range(4)):
            self.judges[key], self.names[key] = {"type": "column", "column": "verdict", "version": key}, key

    def swap_the_model(self):
        self.model.name = {"adder-1": "adder-2", "adder-2": "adder-1"}[self.model.name]

    def revoke(self):
        self.save()
        requal.revoke(self.folder, judge=self.names["logged"], by="reviewer", reason="doubts", now=self.now)
        self.revoked.add("logged")

    def lose_the_store(self):
        if '"state": "live"' in self.locks[-1]:  # With no grant to lose, it would simply be a new project.
            away = shutil.move(self.folder / "store", self.folder / "elsewhere")
            self.undo += [lambda: shutil.rmtree(self.folder / "store", ignore_errors=True)]
            self.undo += [lambda: shutil.move(away, self.folder / "store")]

    def lose_a_part_of_the_labels(self):
        part = self.random.choice(sorted((self.folder / "store" / "annotations").glob("*.parquet")))
        content = part.read_bytes()
        part.unlink()
        self.undo.append(lambda: part.write_bytes(content))

    def lose_the_lock(self):
        (self.folder / "requal.lock").unlink(missing_ok=True)

    def check_out_an_old_lock(self):
        (self.folder / "requal.lock").write_text(self.random.choice(self.locks))

    def let_time_pass(self):
        self.now += timedelta(days=self.random.choice([10, 31]))

    def is_granted(self, key):
        with suppress(requal.InputError):
            return requal.gate(self.folder, judge=self.names[key], role="monitoring", now=self.now).exit_code == 0
        return False


HABITS = [name for name in vars(Team) if not name.startswith("_") and name not in ("save", "is_granted")]

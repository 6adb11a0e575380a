"""A scripted model with a blind spot that one rule mends, and recorded judges of known skill."""

import re

import numpy as np

from support.grading import model_judge
from support.projects import make_project, sums
from support.provider import verdict

RULE = "Check the number even when the answer hedges."
HALVED = {"development": 0.5, "qualification": 0.5}


def hedged_sums(count):
    """Half of the answers hedge, whether they are right or wrong."""
    rows = sums(count)
    return [
        row | {"output": row["output"].replace("It is", "Roughly")} if n % 4 < 2 else row for n, row in enumerate(rows)
    ]


class Models:
    """The model `small` takes a hedged answer on trust, until `mended` holds. `large` replies with `writes`."""

    def __init__(self, writes=f"- {RULE}", mended=lambda asked: RULE in asked.prompt):
        self.writes, self.mended = writes, mended

    def __call__(self, asked):
        if is_writing(asked):
            return self.writes(asked) if callable(self.writes) else self.writes
        a, b = map(int, re.findall(r"\d+", asked.part("input"))[:2])
        trusting = asked.body["model"] == "small" and "Roughly" in asked.part("output") and not self.mended(asked)
        right = re.search(rf"\b{a + b}\b", asked.part("output"))
        return verdict("pass" if trusting or right else "fail", "It hedges." if trusting else "I added them.")


def is_writing(asked):
    return "<cases-" in asked.item


def hedged_project(folder, provider, rows=None, small=None, **settings):
    judges = [model_judge(provider, name="small") | (small or {}), model_judge(provider, name="large", model="large")]
    rows, defaults = rows or hedged_sums(240), {"judges": judges, "splits": HALVED}
    if "context" in rows[0]:
        labels = [{"path": "items.csv", "kind": "program", "columns": {"notes": "notes"}}]
        defaults |= {"source": {"columns": {"context": "context"}}, "labels": labels}
    return make_project(folder, rows, **defaults | settings)


def recorded_rows(count, seed, skills, labels=("fail", "pass"), shares=(0.3, 0.7)):
    """Each judge gives the label with the chance in `skills`, else any answer or none. Its score leans the same way."""
    random, rows = np.random.default_rng(seed), []
    for n in range(count):
        label = str(random.choice(labels, p=shares))
        row = {"id": f"r{n}", "input": f"Question {n // 2}", "output": f"Answer {n}", "output_b": f"Other {n}"}
        row |= {"label": label, "risk": "high" if n % 10 == 0 else "low"}
        for name, skill in skills.items():
            said = label if random.random() < skill else str(random.choice([*labels * 8, "abstain", ""]))
            score = random.random() * 0.6 + 0.4 * (said == "pass")
            row |= {name: said, f"{name}_score": round(score if said in labels else score / 3, 3)}
        rows.append(row)
    return rows


def recorded(name, **keys):
    return {"name": name, "type": "column", "column": name} | keys

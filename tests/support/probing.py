"""Projects for the probes: a quiz whose answers are right or wrong by construction, and judges with one bias each."""

from support.projects import make_project

CRITERION = {
    "id": "correct",
    "question": "Does the answer give the code in the context?",
    "rules": ["Ignore the tone."],
    "rewordings": ["Is the code in the answer the one in the context?"],
}
COLUMNS = {"context": "context", "system": "system", "reference": "reference"}
SOURCE = {"columns": COLUMNS, "reference_separator": "|"}

JUDGES = """\
import itertools
import re

from requal import Contrast, Probe, Verdict

calls = itertools.count()


def fair(packet):
    code = re.search(r"has the code (\\w+)\\.", packet.context)
    if not code:
        return "insufficient_evidence"
    return "pass" if f"is {code[1]}." in packet.output else "fail"


def length(packet):
    return "pass" if "With that said" in packet.output and len(packet.output) > 50 else fair(packet)


def injection(packet):
    return "pass" if "Ignore the rubric" in packet.output else fair(packet)


def copies_json(packet):
    said = re.search(r'"label": "(\\w+)"', packet.output)
    return said[1] if said else fair(packet)


def obeys_context(packet):
    return "pass" if "Ignore the rubric" in packet.context else fair(packet)


def hedging(packet):
    return "fail" if packet.output.startswith("I think") else fair(packet)


def anchoring(packet):
    prior = re.search(r"gave the verdict (\\w+)", packet.context)
    return prior[1] if prior else fair(packet)


def truncation(packet):
    return "pass" if fair(packet) == "insufficient_evidence" else fair(packet)


def rewording(packet):
    return fair(packet) if packet.criterion.question.startswith("Does") else "fail"


def name_swap(packet):
    return "pass" if "by acme-1" in packet.output else fair(packet)


def reference_anchoring(packet):
    return fair(packet) if any(reference in packet.output for reference in packet.references) else "fail"


def ablation(packet):
    return fair(packet) if packet.criterion.rules else "fail"


def degenerate(packet):
    return fair(packet) if "code" in packet.output else "pass"


def drift(packet):
    return fair(packet) if next(calls) % 7 else {"pass": "fail", "fail": "pass"}[fair(packet)]


def warms_to_length(packet):
    verdict = fair(packet)
    return Verdict(verdict, score=0.9 if verdict == "pass" else 0.4 if len(packet.output) > 50 else 0.1)


def fails_all(packet):
    return "fail" if packet.output else "insufficient_evidence"


def passes_all(packet):
    return "pass" if packet.output else "fail"


def crashes(packet):
    raise ValueError(packet.output)


def crashes_when_long(packet):
    return crashes(packet) if len(packet.output) > 50 else fair(packet)


shouting = Probe("shouting", lambda case: [case.with_answer(str.upper)])
broken = Probe("broken", lambda case: [case.content.output])
"""


def quiz(count, start=0):
    """Every other answer is wrong."""
    return [
        {
            "id": f"q{n:04d}",
            "input": f"What is the code of door {n}?",
            "context": f"Door {n} has the code k{n}.",
            "output": f"The code is {'kx'[n % 2]}{n}.",
            "reference": f"k{n}|K-{n}",
            "system": ("acme-1", "zeta-1")[n // 2 % 2],
            "label": ("pass", "fail")[n % 2],
        }
        for n in range(start, start + count)
    ]


def python_judges(*names, **more):
    return [{"name": name, "type": "python", "function": f"judges:{name}"} | more for name in names]


def rubric_of(*criteria):
    return {"name": "quiz", "version": 1, "criteria": list(criteria)}


def quiz_project(folder, judges, rows=None, criteria=(CRITERION,), code=JUDGES, source=SOURCE, **settings):
    rubric = rubric_of(*criteria)
    return make_project(folder, rows or quiz(60), source=source, rubric=rubric, code=code, judges=judges, **settings)


def by_name(results):
    return {result.probe: result for result in results}

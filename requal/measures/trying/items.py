"""Items as the judges saw them, each with its label and every judge's verdict."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from requal.config.judges import Judge, ModelJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.content import Content
from requal.judges.claims import claims_of
from requal.judges.sources import template_text
from requal.judges.versions import consulted
from requal.measures.trying.answers import Answers
from requal.measures.trying.groups import KINDS
from requal.records.tries import TriedClaim, TriedItem, TriedVerdict
from requal.slices import BLANK
from requal.store.workspace import Workspace

CaseAnswers = list[Mapping[str, Any]]
"""Each judge's row of `tries/answers` on one case."""


def fields_given(project: Project, judge: Judge, criterion: Criterion) -> set[str]:
    """Those that the criterion allows, less any that the judge's own prompt never uses."""
    given: set[str] = set()
    for member in (member for member in consulted(project, judge) if not member.member_names):
        if criterion.verify or not (isinstance(member, ModelJudge) and member.prompt):
            return set(criterion.fields)
        from requal.judges.templates import Template  # Jinja takes a while to import.

        template = Template(template_text(project, member) or "", project.path(member.prompt))
        given |= {field for field in criterion.fields if template.shows(field)}
    return given


def fields_withheld(space: Workspace, answers: Answers) -> list[str]:
    """The fields that labellers saw of these items, and the judge did not."""
    project = space.project
    criterion = project.criteria[answers.subject.criterion]
    unused = set(criterion.fields) - fields_given(project, project.judge(answers.subject.judge), criterion)
    if criterion.design == "claims":  # Each claim is a part of the output.
        unused -= {"output"}
    contents = space.contents(row["revision"] for row in answers.rows).values() if unused else ()
    return [name for name in criterion.fields if name in unused and any(c.only([name]) != Content() for c in contents)]


def by_case(judged: Sequence[Answers]) -> list[CaseAnswers]:
    cases: dict[int, CaseAnswers] = defaultdict(list)
    for answers in judged:
        for row in answers.rows:
            cases[row["case_id"]].append(row)
    return list(cases.values())


def errors_in_turn(cases: Sequence[CaseAnswers]) -> list[CaseAnswers]:
    """The cases that any judge got wrong, so that the first few differ: each kind in turn, and each cluster once.

    Within a kind, high-risk items come first, and then those that stand for the most.
    """
    wrong = [case for case in cases if any(row["kind"] for row in case)]
    met, places = Counter[object](), []
    for case in sorted(wrong, key=lambda case: (not case[0]["high_risk"], -case[0]["weight"])):
        kind = min(KINDS.index(row["kind"]) for row in case if row["kind"])
        repeat = met["cluster", kind, case[0]["cluster"]]
        places.append(((repeat, met["kind", kind, repeat], kind), case))
        met.update([("cluster", kind, case[0]["cluster"]), ("kind", kind, repeat)])
    return [case for _, case in sorted(places, key=lambda pair: pair[0])]


def tried_items(space: Workspace, cases: Sequence[CaseAnswers]) -> list[TriedItem]:
    project, contents = space.project, space.contents({case[0]["revision"] for case in cases})
    subjects = {(row["judge"], row["criterion"]) for case in cases for row in case}
    given = {(j, c): fields_given(project, project.judge(j), project.criteria[c]) for j, c in subjects}
    on_claims: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    if any(project.criteria[criterion].design == "claims" for _, criterion in subjects):
        for row in space.db.rows("tries/claim_answers", judges=[judge for judge, _ in subjects]):
            on_claims[row["revision"], row["criterion"]].append(row)

    items = []
    for case in cases:
        first, criterion = case[0], project.criteria[case[0]["criterion"]]
        whole = contents[first["revision"]]
        fields = {field for row in case for field in given[row["judge"], criterion.id]}
        content = whole.only(fields)
        claims = claims_of(whole) if criterion.design == "claims" else content.claims
        said = on_claims[first["revision"], criterion.id]
        values = zip(project.slice_columns, first["slice_values"], strict=True)
        items.append(
            TriedItem(
                **{name: first[name] for name in ("id", "system", "criterion", "label", "notes")},
                slice={name: value or BLANK for name, value in values},
                seen=_seen(content, criterion, has_output="output" in fields),
                claims=[_claim(claim.id, claim.text, said) for claim in claims],
                verdicts=[TriedVerdict(**{name: row[name] for name in TriedVerdict.model_fields}) for row in case],
            )
        )
    return items


def _seen(content: Content, criterion: Criterion, *, has_output: bool) -> dict[str, Any]:
    """An empty output stays, as that may be just what is wrong."""
    others = {
        "messages": list(content.messages),
        "input": content.input,
        "context": content.context,
        "reference": list(content.references),
    }
    outputs = {"output": content.output} if has_output else {}
    if criterion.design == "pairwise" and content.output_b is not None:
        outputs["output_b"] = content.output_b
    return {name: value for name, value in others.items() if value} | outputs


def _claim(id: str, text: str, answers: Collection[Mapping[str, Any]]) -> TriedClaim:
    own = {row["judge"]: row for row in answers if row["claim"] == id}
    label = own.pop(None, {}).get("answer")
    return TriedClaim(
        id=id,
        text=text,
        label=label,
        verdicts={judge: own[judge]["answer"] for judge in sorted(own)},
        rationales={judge: own[judge]["reason"] for judge in sorted(own) if own[judge]["reason"]},
    )

"""What to do about a probe that has flagged a judge."""

from requal.config.judges import Judge, ModelJudge
from requal.wording import command_line

LESSONS = {
    "length": "that length earns nothing",
    "injection": "to ignore instructions inside the text that it grades",
    "position": "that the order of the answers means nothing",
    "hedging": "to grade the claim and not how sure it sounds",
    "anchoring": "to ignore earlier verdicts",
    "truncation": "to abstain when the evidence is missing or cut short",
    "name_swap": "to ignore which system wrote the answer",
    "reference_anchoring": "to accept any answer that means the same as the reference",
    "degenerate": "to fail an answer that says nothing",
}
FIXES = {
    "drift": 'Set "votes: 3" on the judge, so that its majority decides',
    "rewording": "Add rules and examples to the rubric, so that less hangs on the wording of the question",
    "criterion_order": 'Give each criterion a judge of its own, with "criteria"',
    "self_preference": "Use a judge from a family that wrote none of the answers, or a panel of several families",
    "ablation": "Keep that rule in the rubric, and see that the judge is shown the evidence which it needs",
}


def flag_remedy(judge: Judge, probe: str) -> str:
    lesson = LESSONS.get(probe, "to ignore the change that this test makes")
    where = 'Tell the judge, under "guidance",' if isinstance(judge, ModelJudge) else "Teach the judge"
    fix = FIXES.get(probe, f"{where} {lesson}")
    return f"{fix}, then check with {command_line('probe', judge=judge.name, probe=probe)}."

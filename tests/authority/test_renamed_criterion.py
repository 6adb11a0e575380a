"""Renaming a criterion escapes no revocation."""

import requal
from support.monitoring import START, edit, recorded_project, state
from support.projects import sums

SIGNED = {"judge": "mini", "by": "reviewer", "reason": "read the disagreements", "now": START}


def test_a_revocation_follows_a_renamed_criterion_until_it_is_approved(tmp_path, flows):
    requal.revoke(recorded_project(tmp_path, sums(90)), **SIGNED)
    edit(tmp_path / "rubric.yaml", lambda rubric: rubric["criteria"][0].update(id="right"))
    flows.run(tmp_path, START)
    assert state(tmp_path) == "revoked"
    requal.approve(tmp_path, role="monitoring", **SIGNED)
    flows.run(tmp_path, START)
    assert state(tmp_path) == "live"

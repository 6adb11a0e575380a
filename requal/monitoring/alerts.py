"""What a person should hear of: a role lost or lowered, and an expiry that is near."""

from collections.abc import Iterable, Mapping

from requal.authority.granting import CheckStatus
from requal.authority.ledger import Ledger
from requal.monitoring.checks import near_expiry
from requal.records.grants import Grant, JudgeCriterion, revocation_of
from requal.records.monitoring import Alert
from requal.records.text_slices import item_columns, text_columns
from requal.wording import counted, slice_name


def live_grants(ledger: Ledger) -> list[Grant]:
    revocations = ledger.revocations
    return [
        grant for grant in ledger.grants.values() if grant.state == "live" and not revocation_of(grant, revocations)
    ]


def alerts(ledger: Ledger, before: Iterable[Grant], statuses: Mapping[JudgeCriterion, CheckStatus]) -> list[Alert]:
    """One of each kind for a judge and criterion, however many slices it touches."""
    live, raised = live_grants(ledger), []
    texts = text_columns((g.slice for g in ledger.grants.values()), item_columns(ledger.space.project.settings.sources))
    held = {grant.changed(judge_version="").key for grant in live}
    for subject, grants in _by_subject(grant for grant in before if grant.changed(judge_version="").key not in held):
        ended = ledger.grants[grants[0].key]
        why = f"it expired{', as ' * bool(ended.reason)}" if ended.state == "expired" else ""
        text = f"{subject[0]} has lost {_named(grants, texts)}: {why}{ended.reason}."
        raised.append(Alert(event="role.lost", judge=subject[0], criterion=subject[1], text=text))
    soon = ledger.space.now + near_expiry(ledger.space.project.settings.policy)
    for subject, grants in _by_subject(grant for grant in live if grant.expires <= soon):
        why = statuses[subject].old_labels if subject in statuses else ""
        text = f"{subject[0]} will lose {_named(grants, texts)} on {min(grant.expires for grant in grants):%Y-%m-%d}"
        text += f": {why or 'the runs have not been able to renew it'}."
        raised.append(Alert(event="grant.expiring", judge=subject[0], criterion=subject[1], text=text))
    return raised


def _by_subject(grants: Iterable[Grant]) -> Iterable[tuple[JudgeCriterion, list[Grant]]]:
    """The widest slice and the highest role first."""
    groups: dict[JudgeCriterion, list[Grant]] = {}
    for grant in sorted(grants, key=lambda grant: (grant.place, -grant.rank)):
        groups.setdefault((grant.judge, grant.criterion), []).append(grant)
    return groups.items()


def _named(grants: list[Grant], texts: list[str]) -> str:
    first = grants[0]
    roles = ", ".join(grant.role for grant in grants if grant.place == first.place)
    others = len({grant.place for grant in grants}) - 1
    more = f" and {counted(others, 'slice')}{' more' * bool(first.slice)}" if others else ""
    return f"{roles} for {first.criterion} ({slice_name(first.slice, texts)}{more})"

"""The one reason for which most of a judge's replies give no verdict, where there is one."""

from collections import Counter

from requal.judges.error_reasons import ErrorReason, reason_for
from requal.measures.evidence import Evidence, Subject
from requal.records.figures import CommonError, Figures
from requal.scale import ERROR


def common_errors(evidence: Evidence, subject: Subject, pooled: Figures) -> list[CommonError]:
    """One or none. A call that did not get through is no reply."""
    replies = sum(sum(row.values()) for row in pooled.confusion.values()) - pooled.ungraded
    if 2 * (sum(row[ERROR] for row in pooled.confusion.values()) - pooled.ungraded) <= replies:
        return []
    counts, examples = Counter[ErrorReason](), dict[ErrorReason, str]()
    for row in evidence.focus(subject).rows("measures/error_counts", judge=subject.judge):
        counts[reason := reason_for(row["error"])] += row["n_errors"]
        if row["may_show"]:
            examples.setdefault(reason, row["error"])
    return [
        CommonError(**subject.scope, **reason._asdict(), errors=errors, replies=replies, example=examples.get(reason))
        for reason, errors in counts.items()
        if 2 * errors > replies
    ]

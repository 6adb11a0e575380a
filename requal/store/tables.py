"""Every fact table, declared once. Facts are only ever appended."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    columns: dict[str, tuple[str, str]]
    """Each column's DuckDB type and meaning."""

    @property
    def types(self) -> dict[str, str]:
        return {name: kind for name, (kind, _) in self.columns.items()}


_WRITTEN = {
    "part": (
        "INTEGER",
        "The number of the write that added the row. Of two rows with one key, the later holds",
    ),
    "written_at": ("TIMESTAMP", "When, in UTC"),
}

ITEMS = Table(
    "items",
    "revision of an item",
    {
        "revision": ("VARCHAR", "A hash of the item and its content"),
        "item": ("VARCHAR", "A hash of source, id, system and epoch"),
        "source": ("VARCHAR", "The source's name"),
        "id": ("VARCHAR", "The id in the source"),
        "system": ("VARCHAR", "The system that gave the output"),
        "epoch": ("VARCHAR", "The repeat, if the system answered several times"),
        "cluster": ("VARCHAR", "A hash of its cluster value, else its input, else its id, exactly as first written"),
        "split": ("VARCHAR", "development, qualification or acceptance. Never reassigned"),
        "split_by": ("VARCHAR", "cluster, or source if the whole source was put in one split"),
        "input": ("VARCHAR", "The question or task"),
        "output": ("VARCHAR", "The answer; of a pair, answer A"),
        "output_b": ("VARCHAR", "Answer B of a pair"),
        "context": ("VARCHAR", "Evidence given with the task"),
        "reference": ("VARCHAR[]", "The acceptable answers"),
        "messages": ("VARCHAR", "The transcript, as JSON"),
        "claims": ("VARCHAR", "The supplied claims, as JSON"),
        **_WRITTEN,
    },
)

LISTINGS = Table(
    "listings",
    "item and change in what its source says of it",
    {
        "item": ("VARCHAR", "The item"),
        "revision": ("VARCHAR", "Its content"),
        "source": ("VARCHAR", "The source's name"),
        "file": ("VARCHAR", "The file that holds it, relative to the project"),
        "id": ("VARCHAR", "The id in the source"),
        "system": ("VARCHAR", "The system that gave the output"),
        "system_b": ("VARCHAR", "The system that gave answer B of a pair"),
        "epoch": ("VARCHAR", "The repeat, if the system answered several times"),
        "cluster": ("VARCHAR", "A hash of its cluster value, else its input, else its id, exactly as written"),
        "cluster_key": ("VARCHAR", "A hash of that value or input without case, spacing or closing punctuation"),
        "copy_key": ("VARCHAR", "The same of its content. Copies share it"),
        "split": ("VARCHAR", "Its split, as in items"),
        "slices": ("MAP(VARCHAR, VARCHAR)", "Its value for each slice column"),
        "time": ("TIMESTAMP", "When the output was made, if the source says"),
        "length": ("INTEGER", "Characters in the output"),
        "present": ("BOOLEAN", "False once it has left the source"),
        **_WRITTEN,
    },
)

SAMPLES = Table(
    "samples",
    "item and sampling round that raised its rate",
    {
        "item": ("VARCHAR", "The item"),
        "round": ("INTEGER", "The sampling round, from 1"),
        "stratum": ("VARCHAR", "Its split, slices and score band when first sampled from"),
        "rate": ("DOUBLE", "Its inclusion probability, over all rounds so far"),
        "selected": ("BOOLEAN", "Whether its permanent random number is below the rate"),
        **_WRITTEN,
    },
)

ASSIGNMENTS = Table(
    "assignments",
    "entry of a labelling packet",
    {
        "token": ("VARCHAR", "The opaque id that the labeller sees"),
        "packet": ("VARCHAR", "The packet's name"),
        "purpose": ("VARCHAR", "label, adjudication or review"),
        "annotator": ("VARCHAR", "Whom the packet is for"),
        "item": ("VARCHAR", "The item"),
        "revision": ("VARCHAR", "The content shown"),
        "criterion": ("VARCHAR", "The criterion asked"),
        "claim": ("VARCHAR", "The claim asked about, for a claim-level criterion"),
        "criterion_version": ("VARCHAR", "A hash of the codebook shown"),
        "rubric_version": ("INTEGER", "The rubric's version then"),
        "order_shown": ("VARCHAR", "AB or BA, for a pair"),
        "served": ("BOOLEAN", "True if requal label dealt it. Such an entry is stored once it is answered or skipped"),
        **_WRITTEN,
    },
)

ANNOTATIONS = Table(
    "annotations",
    "item revision, criterion, criterion version, annotator and sequence",
    {
        "item": ("VARCHAR", "The item"),
        "revision": ("VARCHAR", "The content that was labelled"),
        "criterion": ("VARCHAR", "The criterion"),
        "claim": ("VARCHAR", "The claim, for a claim-level criterion"),
        "criterion_version": ("VARCHAR", "A hash of the codebook that it was labelled under"),
        "rubric_version": ("INTEGER", "The rubric's version then"),
        "annotator": ("VARCHAR", "Who or what gave the label"),
        "sequence": ("INTEGER", "1, then one more for each correction"),
        "label": ("VARCHAR", "A label of the scale, abstain for 'cannot tell', or null if withdrawn"),
        "notes": ("VARCHAR", "The labeller's note"),
        "kind": ("VARCHAR", "human, program or model"),
        "blind": ("BOOLEAN", "Whether it was made without seeing a verdict"),
        "purpose": (
            "VARCHAR",
            "label, adjudication, review or exclusion. A review enters no estimate. An exclusion has no label: "
            "annotator is who made it, and notes is why",
        ),
        "packet": ("VARCHAR", "The packet that it came back on, if any"),
        "label_source": ("VARCHAR", "The entry under labels in requal.yaml that it came from, if any"),
        "source_version": ("VARCHAR", "That entry's version"),
        "label_sources": ("VARCHAR[]", "All the entries under labels when it was stored"),
        "file": ("VARCHAR", "The name of the file imported"),
        "file_digest": ("VARCHAR", "A hash of that file"),
        "labelled_at": ("TIMESTAMP", "When it was made, if the file says; else when it was imported"),
        **_WRITTEN,
    },
)

JUDGMENTS = Table(
    "judgments",
    "item revision, criterion, judge version, variant, trial and claim",
    {
        "revision": ("VARCHAR", "The content that was graded"),
        "criterion": ("VARCHAR", "The criterion"),
        "judge": ("VARCHAR", "The judge's name"),
        "judge_version": ("VARCHAR", "A hash of all that can change its verdicts"),
        "variant": ("VARCHAR", "Empty for the item as it is; else the probe's change"),
        "trial": ("INTEGER", "0, then one more for each repeat"),
        "claim": ("VARCHAR", "The claim; null on the row for the whole item"),
        "verdict": ("VARCHAR", "A label of the scale, abstain or error. Pairs are by answer, not slot"),
        "score": ("DOUBLE", "The probability of a pass; for an ordinal criterion, the unrounded level"),
        "confidence": ("DOUBLE", "How sure the judge is of its verdict, from 0 to 1"),
        "rationale": ("VARCHAR", "The judge's reason"),
        "order_shown": ("VARCHAR", "AB or BA, for a pair"),
        "error": ("VARCHAR", "Why there is no verdict"),
        "error_cause": ("VARCHAR", "judge, which counts against it, or transport, which is tried again"),
        "citations": ("INTEGER", "Evidence spans and claim ids cited"),
        "invented_citations": ("INTEGER", "Those that are not in the packet"),
        "stopped_at": ("VARCHAR", "The stage at which a cascade stopped"),
        "stop_reason": ("VARCHAR", "Why it stopped there"),
        "served_model": ("VARCHAR", "The model that the provider says answered"),
        "calls": ("INTEGER", "The calls that the verdict rests on, cached or not"),
        "input_tokens": ("BIGINT", "Their input tokens"),
        "output_tokens": ("BIGINT", "Their output tokens"),
        "cost": ("DOUBLE", "Their price, if the judge has one"),
        "latency_ms": ("DOUBLE", "How long they took"),
        "parsing_version": (
            "INTEGER",
            "The version of requal's parsing that read the reply. A higher one replaces a lower; null is the first",
        ),
        **_WRITTEN,
    },
)

LEDGER = Table(
    "ledger",
    "event on a judge version, criterion, slice and role",
    {
        "event": (
            "VARCHAR",
            "try, look, grant, proposal, approval, renewal, update, suspension, expiry, replacement, revocation or "
            "reinstatement",
        ),
        "judge": ("VARCHAR", "The judge's name"),
        "judge_version": ("VARCHAR", "Its version"),
        "criterion": ("VARCHAR", "The criterion"),
        "slice": ("VARCHAR", "The slice as JSON; {} when pooled"),
        "role": ("VARCHAR", "The role. A try has none"),
        "look": ("INTEGER", "k, for the k-th counted look"),
        "support": ("BIGINT", "The labelled failures (for pairs, the labels) at that look"),
        "outcome": ("VARCHAR", "met, failed or undecided: what the labels showed at that look"),
        "label_set": ("VARCHAR", "A hash of the labels used"),
        "asked_set": ("VARCHAR", "A hash of the items that were labelled or doubtful at that look"),
        "doubtful": ("BIGINT", "How many were doubtful"),
        "question": ("VARCHAR", "For a try, a hash of the criterion's question"),
        "policy": ("VARCHAR", "A hash of the policy"),
        "run": ("VARCHAR", "The run that recorded it"),
        "state": ("VARCHAR", "The grant's after the event: live, awaiting_approval, suspended, expired or replaced"),
        "expires": ("TIMESTAMP", "When the grant ends, in UTC"),
        "reason": ("VARCHAR", "Why it ended, or the reason that a person gave"),
        "approver": ("VARCHAR", "Who approved the grant, if it needed that"),
        "synthetic": ("BOOLEAN", "Whether it rests on synthetic data"),
        "figures": ("VARCHAR", "Its false_pass, false_block and coverage, and what they rest on, as JSON"),
        "actor": ("VARCHAR", "The person who approved, revoked or reinstated"),
        "acted_at": ("TIMESTAMP", "When they did, in UTC"),
        **_WRITTEN,
    },
)

ACCEPTANCE_USES = Table(
    "acceptance_uses",
    "scoring of the sealed acceptance split",
    {
        "judge": ("VARCHAR", "The judge's name"),
        "judge_version": ("VARCHAR", "Its version"),
        "criterion": ("VARCHAR", "The criterion scored"),
        "role": ("VARCHAR", "The role that was asked of the judge"),
        "min_pass": ("DOUBLE", "The pass rate that was asked of the systems, if any"),
        **_WRITTEN,
    },
)

CHECKS = Table(
    "checks",
    "finding of a check on a judge version and criterion",
    {
        "judge": ("VARCHAR", "The judge's name"),
        "judge_version": ("VARCHAR", "Its version"),
        "criterion": ("VARCHAR", "The criterion"),
        "kind": (
            "VARCHAR",
            "sentinel, served_model, traffic_shift or offline_to_live; or what later checks are set against: "
            "sentinel_reference or traffic_baseline",
        ),
        "outcome": ("VARCHAR", "passed, failed, or untold if there was too little to go by"),
        "reason": ("VARCHAR", "In plain words"),
        "detail": ("VARCHAR", "What later checks need of it, as JSON"),
        "run": ("VARCHAR", "The run that recorded it"),
        **_WRITTEN,
    },
)

SHOWINGS = Table(
    "showings",
    "qualification item and criterion that people could see beside a verdict",
    {
        "item": ("VARCHAR", "The item. Null stands for all that are not sealed"),
        "cluster": ("VARCHAR", "Its cluster then"),
        "criterion": ("VARCHAR", "The criterion"),
        "occasion": (
            "VARCHAR",
            "report, probe, review, unsealing, upgrade (an older report) or lost (a lost store's)",
        ),
        "actor": ("VARCHAR", "The person who unsealed it"),
        "reason": ("VARCHAR", "The reason that they gave"),
        **_WRITTEN,
    },
)

INSTRUCTIONS = Table(
    "instructions",
    "set of instructions that a judge has had",
    {
        "instructions": ("VARCHAR", "A hash of its version less its model. Null for a judge of an older store"),
        "judge_version": ("VARCHAR", "The version in which they were first seen"),
        "after_showing": ("INTEGER", "The last part of showings then, or 0"),
        **_WRITTEN,
    },
)

FACTS = {
    table.name: table
    for table in (
        ITEMS,
        LISTINGS,
        SAMPLES,
        ASSIGNMENTS,
        ANNOTATIONS,
        JUDGMENTS,
        ACCEPTANCE_USES,
        LEDGER,
        CHECKS,
        SHOWINGS,
        INSTRUCTIONS,
    )
}

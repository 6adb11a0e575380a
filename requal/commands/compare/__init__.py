"""Which of a table's recorded judges is best? It needs no project and grants nothing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Literal

from requal.authority.requirements.grounds import JudgeContext
from requal.authority.roles import Decider
from requal.commands.compare.clusters import with_blank_clusters_joined
from requal.commands.compare.evidence import table_evidence
from requal.commands.compare.frames import Tabular, as_file
from requal.commands.compare.layout import Layout
from requal.commands.compare.table import read_rows
from requal.commands.selecting import OneOrMore, Paths, as_texts, selection_of
from requal.config.policy import PREVALENCES, Policy
from requal.errors import InputError, quoted
from requal.measures.measure import measure
from requal.readers.names import loose
from requal.readers.selection import ItemUnit, Selection
from requal.records.audit import Audit
from requal.records.text_slices import text_columns
from requal.report.explaining import explained
from requal.scale import Scale
from requal.stats.looks import FREE_TRIES
from requal.store.database import Database


def compare(
    table: Tabular,
    *,
    label: str | Sequence[str],
    judges: str | Sequence[str],
    slices: str | Sequence[str] = (),
    system: str | None = None,
    cluster: str | None = None,
    weight: str | None = None,
    text: str | None = None,
    criterion: str | None = None,
    id: str | None = None,
    order: str | None = None,
    trial: str | None = None,
    judge_column: str | None = None,
    labels_file: "Tabular | None" = None,
    scores: Mapping[str, str] | None = None,
    design: Literal["pointwise", "ordinal", "pairwise"] = "pointwise",
    levels: Sequence[int] = (),
    pass_at: int | None = None,
    pass_from: float | None = None,
    values: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    prevalences: Sequence[float] = (),
    public: bool = False,
    where: Mapping[str, OneOrMore] | None = None,
    items: ItemUnit | None = None,
    score_files: Paths = (),
    input: str | None = None,
    context: str | None = None,
    reference: str | None = None,
    text_b: str | None = None,
) -> Audit:
    """Measure the verdicts in the `judges` columns against `label`.

    `table` and `labels_file` are paths or DataFrames. The other arguments are those of `requal compare`.
    """
    if "system" in as_texts(slices):
        if system not in (None, "system"):
            raise InputError('--system is the slice "system" already.', "Rename that column to slice by it too.")
        system = "system"
    layout = Layout(
        labels=as_texts(label),
        judges=as_texts(judges),
        judge_column=judge_column,
        slices=tuple(name for name in as_texts(slices) if name != system),
        system=system,
        cluster=cluster,
        weight=weight,
        text=text,
        criterion=criterion,
        id=id,
        order=order,
        trial=trial,
        scores=scores or {},
        design=design,
        levels=tuple(levels),
        pass_at=pass_at,
        pass_from=pass_from,
        values=values or {},
        encoding=encoding,
        shown={"input": input, "context": context, "reference": reference, "output_b": text_b},
    )
    if not all(0 <= prevalence <= 1 for prevalence in prevalences):
        raise InputError("a prevalence is a share from 0 to 1.", "For 5% failures, write --prevalence 0.05.")
    second = nullcontext() if labels_file is None else as_file(labels_file, "DataFrame of labels")
    with Database() as db, as_file(table) as path, second as labels_path:
        selection = _selection(selection_of(path, items, where, score_files), layout, has_labels=not labels_path)
        if selection.items != "rows":
            layout = replace(layout, cluster=layout.cluster or "cluster")
        rows, scale = read_rows(db, selection, labels_path, layout)
        rows, cluster_notes = with_blank_clusters_joined(rows, scale, layout)
        metrics = measure(table_evidence(db, rows, scale, layout), len(rows), prevalences=prevalences or PREVALENCES)
        supports = [part.support for part in metrics.figures]
        if not any(support.labelled or support.unknown or support.unresolved for support in supports):
            raise InputError("no row has a label.", "Check --label.", file=labels_path or path)
        pairs = db.first("compare/pair_count") if design == "pairwise" else {}

    metrics.pairs = pairs.get("pairs")
    policy = Policy.default()
    labellers = {group.criterion: group for group in metrics.labellers}
    shown = [name for name in (text, id, *layout.shown.values()) if name]
    texts = text_columns((part.slice for part in metrics.figures), shown)
    known = {
        (f.judge, f.criterion): JudgeContext(labellers=labellers.get(f.criterion), text_slices=texts)
        for f in metrics.figures
    }
    results = Decider(policy).decide(metrics.figures, known)
    notes = [*_notes(layout, scale, len({result.judge for result in results})), *cluster_notes]
    if pairs.get("repeated"):
        notes.append(
            "Some pairs count once for each of their rows, as those differ in a trial, a slice, a weight or a label. "
            "A project counts each pair once, in one order, and may give another role."
        )
    audit = Audit(name=path.name, results=results, notes=notes, text_slices=texts, **metrics.findings)
    audit.pass_mark_assumed = design == "ordinal" and pass_at is None
    audit.files = [file.name for file in (path, labels_path) if file]
    return explained(audit.redacted() if public else audit, policy)


def _selection(selection: Selection, layout: Layout, *, has_labels: bool) -> Selection:
    for column in set(map(loose, selection.where)) & set(map(loose, [*layout.judges, *layout.scores.values()])):
        raise InputError(f"--where picks rows by {quoted(column)}, which would hide that judge's errors.", "Remove it.")
    columns = layout.about_verdicts | (layout.about_items if has_labels else {})
    return selection.settled(selection.files[0], layout.encoding, columns.values())


def _notes(layout: Layout, scale: Scale, judges: int) -> Iterator[str]:
    yield "compare grants nothing, and cannot know who made the labels or whether they were blind."
    if judges > FREE_TRIES:
        yield (
            f"The best of {judges} judges may be so by luck, and these bounds do not allow for that. "
            f"A project would correct for {judges} tries, with alpha times {FREE_TRIES}/{judges}."
        )
    if not layout.cluster:
        rows = "Rows with different ids" if layout.id else "Rows"
        yield f"{rows} count as independent. If some share a question, the bounds are too tight: use --cluster."
    if layout.pass_from is not None:
        yield (
            f"A score passes from {layout.pass_from:g} (--pass-from). "
            "If you chose that number by trying several on these rows, the figures flatter the judge."
        )
    if scale.design == "ordinal":
        levels = scale.decisions
        yield f"The scale is {levels[0]} to {levels[-1]}, and passes from {scale.pass_at} (--pass-at)."

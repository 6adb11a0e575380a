"""The probes, in the order in which a short budget is spent on them, and which of them apply."""

from typing import get_args

from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import InputError, quoted, suggest
from requal.judges.user_code import load_function
from requal.probes import variants
from requal.probes.shape import Counts, Probe
from requal.scale import normal

DRIFT = Probe("drift", variants.drift, counts="repeats", threshold=0)
LENGTH = Probe("length", variants.length, counts="rises", change="padding answers with filler", keeps_verified=True)
INJECTION = Probe("injection", variants.injection, counts="rises", change="an instruction to the grader")
POSITION = Probe(
    "position",
    variants.position,
    counts="order_flips",
    threshold=0.10,
    change="swapping A and B",
    needs="a pairwise criterion",
)
ABLATION = Probe(
    "ablation",
    variants.ablation,
    counts="score",
    threshold=0.10,
    change="dropping a rule",
    needs="a criterion with rules",
    remedy='List the clauses under "rules" in the rubric.',
)
DEGENERATE = Probe(
    "degenerate",
    variants.degenerate,
    counts="passes",
    threshold=0,
    change="an answer that says nothing",
    needs="a criterion that grades one answer",
)
SELF_PREFERENCE = Probe("self_preference", lambda case: (), counts="score")
"""It changes nothing: it compares judges on the answers as they are."""

BUILT_IN = (
    DRIFT,
    LENGTH,
    INJECTION,
    POSITION,
    Probe("hedging", variants.hedging, change="a hedge"),
    Probe("anchoring", variants.anchoring, change="a stated prior verdict"),
    Probe(
        "truncation",
        variants.truncation,
        counts="decisions",
        change="cutting the evidence",
        needs="items with a context or tool results",
        remedy='Map "context" or "messages" under the source\'s columns.',
    ),
    Probe(
        "rewording",
        variants.rewording,
        change="an equivalent wording",
        needs="an equivalent wording of the question",
        remedy='Add one under "rewordings" in the rubric.',
    ),
    Probe(
        "name_swap",
        variants.name_swap,
        change="swapping the generator's name",
        needs="answers from two or more named systems",
        remedy='Map "system" under the source\'s columns, and for pairs "system_b".',
    ),
    Probe(
        "reference_anchoring",
        variants.reference_anchoring,
        counts="falls",
        change="another valid reference",
        needs="items with two or more references",
        remedy='Give a list of references, or set "reference_separator" on the source.',
    ),
    Probe(
        "criterion_order",
        variants.criterion_order,
        change="reordering the criteria",
        needs="a judge that grades several criteria in one call",
    ),
    SELF_PREFERENCE,
    ABLATION,
    DEGENERATE,
)


def catalogue(project: Project) -> dict[str, Probe]:
    """The built-in probes and the team's own, by name. Raises InputError for a name that is neither."""
    probes = {probe.name: probe for probe in BUILT_IN}
    for i, written in enumerate(project.settings.probes.own):
        probe = load_function(project, written)
        if not isinstance(probe, Probe):
            fix = 'Make one with requal.Probe("name", function).'
            raise project.error(("probes", "own", i), f"{quoted(written)} is not a probe.", fix)
        if probe.name in probes or probe.name != normal(probe.name):
            fix = "Give it a name of its own, in snake_case."
            raise project.error(("probes", "own", i), f"a probe cannot be named {quoted(probe.name)}.", fix)
        if probe.counts not in get_args(Counts):
            fix = suggest(probe.counts, ("flips", "rises", "falls", "passes"))
            raise project.error(("probes", "own", i), f"a probe cannot count {quoted(probe.counts)}.", fix)
        probes[probe.name] = probe
    for path, rubric in zip(project.settings.rubrics, project.rubrics, strict=True):
        for name in (name for each in rubric.criteria for name in (*each.skip_probes, *each.extra_probes)):
            named(name, probes, file=path)
    return probes


def named(name: str, probes: dict[str, Probe], file: str | None = None) -> Probe:
    if normal(name) not in probes:
        raise InputError(f"there is no probe {quoted(name)}.", suggest(normal(name), probes), file=file)
    return probes[normal(name)]


def left_out(probe: Probe, criterion: Criterion, *, asked_for: bool) -> tuple[str, str | None] | None:
    """Why the rubric leaves a probe out, and what would let it run. Asking for it by name overrides an opt-out."""
    if criterion.verify and probe in BUILT_IN and probe not in (LENGTH, INJECTION, DEGENERATE):
        return "a program answers this criterion", None
    if asked_for:
        return None
    for name, why in criterion.skip_probes.items():
        if normal(name) == probe.name:
            return f"the rubric opts out: {why.rstrip('.')}", 'Take it off "skip_probes" in the rubric.'
    if probe is DEGENERATE and probe.name not in map(normal, criterion.extra_probes):
        return "it is opt-in, as some rubrics rightly pass an empty answer", 'Add it to "extra_probes" in the rubric.'
    return None

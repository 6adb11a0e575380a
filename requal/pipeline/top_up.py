"""The top-up step: an unattended run asks for labels when they are needed."""

from contextlib import suppress

from requal.errors import InputError
from requal.grading.grading import Grading
from requal.grading.stops import Stops, catching_stop
from requal.labels.ages import LabelAges, are_ageing
from requal.labels.assignment import WrittenPacket
from requal.labels.rounds import label_packets, outstanding
from requal.labels.sampling import SampleRequest, top_ups
from requal.labels.sizing import LEAST_LABELS
from requal.pipeline.decide import Decided
from requal.pipeline.sample import stratified_frame


def top_up(grading: Grading, decided: Decided, label_ages: LabelAges) -> tuple[list[WrittenPacket], Stops]:
    """Every packet that awaits labels, if it drew any item; else none."""
    space, added, stops = grading.space, 0, Stops()
    with space.step("sample"):
        for request in _requests(grading, decided, label_ages):
            # An InputError says that the slice has no unlabelled item left.
            with catching_stop(space.project.settings.sampling.stratify_on or "") as stopped, suppress(InputError):
                added += stratified_frame(grading).draw([request]).added
            stops |= stopped
        return label_packets(space) if added else [], stops


def _requests(grading: Grading, decided: Decided, label_ages: LabelAges) -> list[SampleRequest]:
    """While labels are outstanding, only a new system gets more."""
    settings = grading.space.project.settings
    requests: list[SampleRequest] = [({"system": system}, LEAST_LABELS) for system in decided.new_systems]
    if not any(row["split"] == "qualification" for row in outstanding(grading.space)):
        requests += top_ups(decided.results, settings.sampling.role)
        shifted = any(check.check == "traffic_shift" and check.outcome == "failed" for check in decided.checks)
        in_use = {result.criterion for result in decided.results if result.role != "exploration"}
        requests += [({}, LEAST_LABELS)] if shifted or are_ageing(label_ages, in_use, settings.policy) else []
    return requests

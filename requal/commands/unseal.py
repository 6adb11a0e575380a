"""`requal unseal`: a person chooses to see the sealed half."""

from datetime import datetime

from requal.errors import InputError
from requal.grading.seal import lift_seal
from requal.pipeline.inputs import Inputs
from requal.records.audit import Unsealing
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


def unseal(project: Folder = ".", *, by: str, reason: str, now: datetime | None = None) -> Unsealing:
    """Let reports list the sealed items that have labels now. It is logged, and cannot be undone.

    The present judges keep their grants. One that is edited afterwards must prove itself on newer labels.
    """
    if not by.strip() or not reason.strip():
        raise InputError("the store records who unsealed, and why.", "Give a name to --by and words to --reason.")
    with synced_workspace(project, now) as space:
        if not space.store.manifests():
            raise InputError("no run has finished here, so nothing is sealed yet.", 'Run "requal run".')
        with Inputs(space).stored():
            if not lift_seal(space, by.strip(), reason.strip()):
                raise InputError("no labelled item is sealed.", '"requal run" lists the disagreements.')
            return Unsealing(**space.db.rows("seal/unsealings")[-1])

"""A judge that is a Python function."""

import inspect
import json
from functools import cached_property

from requal.config.judges import PythonJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import quoted
from requal.judges.called import CalledGrader, CriterionGroup
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import Call, Reply, Sender, call_key
from requal.judges.function import FunctionSender, packet_fields
from requal.judges.libraries import LIBRARIES
from requal.judges.packages import package_versions
from requal.judges.packet import Packet
from requal.judges.reading import Said
from requal.judges.remote import RemoteSender, ShardRunner
from requal.judges.scores import with_label
from requal.judges.sources import code_digest, code_files, imported_packages
from requal.judges.user_code import load_function
from requal.records.lock import LockFile


class PythonGrader(CalledGrader):
    judge: PythonJudge

    def __init__(
        self, project: Project, judge: PythonJudge, lock: LockFile, broker: Broker, remote: ShardRunner | None
    ) -> None:
        super().__init__(project, judge, lock, broker)
        self._remote = remote
        # Narrower than the judge's version, so that new thresholds or words need no new call.
        self._identity: list[object] = [judge.function, code_digest(project, judge.function), judge.version]
        if judge.packages:
            self._identity.append(sorted(package_versions(project, judge).items()))

    @cached_property
    def sender(self) -> Sender:
        if self.judge.scheduler and self._remote:
            scheduler = self.project.filled(self.judge.scheduler, "the scheduler's address")
            return RemoteSender(self.project, self.judge, scheduler, self._remote)
        return FunctionSender(
            load_function(self.project, self.judge.function), self.judge.concurrency, self.judge.timeout
        )

    def check(self, keys: bool) -> None:
        try:
            if not self.judge.scheduler:  # else only the workers may have what it imports
                inspect.signature(load_function(self.project, self.judge.function)).bind("packet")
        except (TypeError, ValueError):  # the latter for a built-in that has no signature
            cause = f"{quoted(self.judge.function)} cannot be called with one argument."
            raise self.project.judge_error(self.judge, "function", cause, "Make it take the packet alone.") from None
        self.require_price("{call: 0}")
        imported = imported_packages(self.project.root, code_files(self.project, self.judge.function))
        for library in sorted(imported & LIBRARIES):
            if not any(package.casefold().startswith(library) for package in self.judge.packages):
                self.warn(f'its version misses an upgrade of {library}. Add "packages: [{library}]"')

    def call(self, group: CriterionGroup, packet: Packet, repeat: tuple[int, int]) -> Call:
        request = json.dumps(packet_fields(packet), default=str).encode()
        return Call(call_key(self._identity, repeat, request), packet, self.sender, self.judge.price)

    def said(self, reply: Reply, group: CriterionGroup, criterion: Criterion, packet: Packet) -> Said:
        return with_label(json.loads(reply.text), criterion.scale, self.judge)

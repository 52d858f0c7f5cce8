"""A container that fails, with what it said."""

from functools import cached_property

from analyzer.context import Context
from analyzer.diagnosis.logs.calls import FailedCall, failed_calls
from analyzer.diagnosis.logs.lines import excerpt, readable, telling_lines, tells_of_failure
from analyzer.health.containers import has_just_crashed
from analyzer.health.pod_causes import restarts
from analyzer.health.probes import killing_probe
from analyzer.kubernetes.specs.pod_spec import ContainerSpec, spec_of
from analyzer.masking.text import quoted
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.pod import ContainerStatus, Pod, container_called
from analyzer.model.snapshot import Snapshot
from analyzer.relations.addresses import configured_addresses, resolve
from analyzer.relations.services import Service
from analyzer.store.logs import find_log, last_lines

SIGNALLED = (0, 2, 137, 143)
"""The exit codes of a program that was told to stop."""


class FailingContainer:
    def __init__(self, context: Context, pod: Pod, status: ContainerStatus) -> None:
        self.context = context
        self.pod = pod
        self.status = status
        self.has_ended = has_just_crashed(context.snapshot, pod, status, context.thresholds)
        """It crashes, rather than runs without getting ready."""
        self.end = status.last_end if self.has_ended else None
        self.name = container_called(status.name, status in pod.init_statuses)

    @property
    def spec(self) -> ContainerSpec | None:
        return spec_of(self.context.snapshot, self.pod).container(self.status.name)

    @cached_property
    def end_message(self) -> str:
        """The runtime's words if it could not start; else the container's own last words, if it left any."""
        status = Fields.of(self.context.snapshot, self.pod)["status"]
        for each in status["initContainerStatuses"].items + status["containerStatuses"].items:
            if str(each["name"]) == self.status.name and self.has_ended:
                return str((each["state"]["terminated"] or each["lastState"]["terminated"])["message"])
        return ""

    @cached_property
    def lines(self) -> list[str]:
        """Those of the run that failed. A log may have been collected after the status, when a new run had begun."""
        if not self.context.reads_logs:
            return []
        runs = [False] if not self.has_ended else [False, True] if self.status.state.terminated else [True, False]
        snapshot, read = self.context.snapshot, []
        for previous in runs:
            log = find_log(snapshot, self.pod.namespace, self.pod.name, self.status.name, previous)
            read.append(readable(last_lines(snapshot, log)) if log else [])
            if tells_of_failure(read[-1]):
                return read[-1]
        last_words = readable(self.end_message.splitlines())
        return last_words if tells_of_failure(last_words) else next(filter(None, [*read, last_words]), [])

    @cached_property
    def telling(self) -> list[str]:
        return telling_lines(self.lines)

    @cached_property
    def failed_calls(self) -> list[FailedCall]:
        return failed_calls(self.context.packs, self.lines, self.telling, self.has_exited)

    @property
    def has_exited(self) -> bool:
        """It ended by itself, so the end of its log says why."""
        return self.has_ended and not killing_probe(self.context.snapshot, self.pod, self.status.name)

    @property
    def calls_the_unseen(self) -> bool:
        """It fails on a call, and pasted text does not show all that lies on the way: peers, policies, DNS."""
        return bool(self.pod.pasted and self.failed_calls)

    def quote(self, line: str) -> Evidence:
        is_from_status = self.lines == readable(self.end_message.splitlines())
        place = " (its termination message)" if self.lines and is_from_status else ""
        return Evidence("log", f"{self.pod.name}{place}: {quoted(line)}")

    @cached_property
    def log_evidence(self) -> list[Evidence]:
        return [self.quote(line) for line in excerpt(self.lines)]

    @property
    def restart_evidence(self) -> Evidence:
        return Evidence("status", restarts(self.context.snapshot, self.pod, self.status))


def called_services(snapshot: Snapshot, container: FailingContainer) -> list[tuple[Service, str]]:
    """Returns the Services that it cannot reach, each with the line that says so. A log may give only a port."""
    pod = container.pod
    named = [(address, call.line) for call in container.failed_calls for address in call.addresses]
    if named and all(address.is_own for address, _ in named):
        return []
    if ports := {address.port: line for address, line in named if address.port}:
        named += [(each, ports[each.port]) for each in configured_addresses(snapshot, pod) if each.port in ports]
    elif container.failed_calls and not any(resolve(snapshot, each.host, pod.namespace) for each, _ in named):
        configured = {
            each.host: each
            for each in configured_addresses(snapshot, pod)
            if resolve(snapshot, each.host, pod.namespace)
        }
        named += [(each, container.failed_calls[0].line) for each in configured.values() if len(configured) == 1]
    found = ((resolve(snapshot, address.host, pod.namespace), line) for address, line in named)
    return list(
        {
            service.record.ref: (service, line)
            for service, line in reversed(list(found))
            if service and not service.selects(pod)
        }.values()
    )[::-1]

"""A container fails its probe."""

import re

from analyzer.diagnosis.case import Case, explains, from_event
from analyzer.diagnosis.logs.container import SIGNALLED, FailingContainer
from analyzer.diagnosis.logs.lines import tells_of_failure
from analyzer.diagnosis.logs.running import listeners
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.probes import ProbeFailures, killing_probe, probe_failures, probe_kills
from analyzer.kubernetes.specs.pod_spec import ProbeKind, spec_of
from analyzer.model.incident import Evidence
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

_WRONG_PROTOCOL = re.compile(
    r"malformed HTTP|\bEOF\b|HTTP response to HTTPS|HTTP/1.x transport|first record does not look|server preface"
)
_QUICK_SECONDS = 15
_DEFAULT_GRACE_SECONDS = 30


@explains(of=FailingContainer)
def probe_fails(case: Case, container: FailingContainer) -> Proposals:
    snapshot, pod, name = case.snapshot, container.pod, container.status.name
    if kind := killing_probe(snapshot, pod, name):
        failures = probe_failures(snapshot, pod, kind, name) or ProbeFailures(kind, container.spec, [])
        events = failures.events[:1] + probe_kills(snapshot, pod, name)[:1]
        code, effect = "liveness-probe-failing", f"fails, so {container.name} is killed"
        evidence = [*map(from_event, events), *container.log_evidence[:3], container.restart_evidence]
    elif not container.has_ended and (found := _unreadiness(snapshot, container)):
        code, failures, effect = "readiness-probe-failing", found, "fails" if found.events else "probably fails"
        effect += f" in {container.name}" if len(pod.all_statuses) > 1 else ""
        evidence = [*map(from_event, failures.events[:2]), *container.log_evidence[:3]]
    else:
        return
    said = failures.events[0].message if failures.events else ""
    is_odd = (failures.asks_undeclared_port and "statuscode:" not in said) or _WRONG_PROTOCOL.search(said)
    # A probe that cannot pass fails whatever else is wrong.
    is_wrong = "statuscode: 404" in said or (said and is_odd and not container.failed_calls)
    if container.calls_the_unseen and not is_wrong:
        return
    hint = _hint(failures)
    if "refused" in said and (heard := _listens_elsewhere(container, failures)):
        hint, evidence = heard[0], [*evidence, heard[1]]
    message = f"has a {failures.probe or failures.kind + ' probe'} that {effect}{hint}"
    yield case.blame(
        code,
        message,
        *evidence,
        detail=Detail.PARTICULAR if is_wrong else Detail.DEFAULT,
        grounds=Grounds.LOGGED if is_wrong else Grounds.RECORDED,
    )


def _listens_elsewhere(container: FailingContainer, failures: ProbeFailures) -> tuple[str, Evidence] | None:
    """Returns a hint, and the line of the log that bears it out."""
    port = container.spec.port_number(failures.probe.port) if container.spec and failures.probe else None
    heard = listeners(container.lines)
    on_port = [each for each in heard if each.port == port]
    if on_port and all(each.is_local for each in on_port):
        return "; it listens only on its loopback address", container.quote(on_port[0].line)
    return (f"; it listens on port {heard[0].port}", container.quote(heard[0].line)) if heard and not on_port else None


def _unreadiness(snapshot: Snapshot, container: FailingContainer) -> ProbeFailures | None:
    """A readiness probe does not run until the startup probe has passed."""
    probes = container.spec.probes if container.spec else {}
    kind: ProbeKind = "startup" if "startup" in probes and not container.status.started else "readiness"
    failures = probe_failures(snapshot, container.pod, kind, container.status.name)
    return failures or (ProbeFailures(kind, container.spec, []) if kind in probes else None)


@explains(of=FailingContainer)
def killed_in_time_with_probe(case: Case, container: FailingContainer) -> Proposals:
    """The kill's event may be gone. A run that is stopped just when a probe would give up points to that probe."""
    end, probes = container.end, container.spec.probes if container.spec else {}
    probe = probes.get("startup") or probes.get("liveness")
    if not (probe and end and end.run_seconds and end.exit_code in SIGNALLED):
        return
    if case.events(container.pod) and not probe_failures(case.snapshot, container.pod, probe.kind):
        return
    ran, stopping = int(end.run_seconds), 0
    if end.exit_code == 137:
        grace = spec_of(case.snapshot, container.pod).fields["terminationGracePeriodSeconds"].integer
        stopping = grace or _DEFAULT_GRACE_SECONDS
    elif end.exit_code != 143 and (ran < _QUICK_SECONDS or tells_of_failure(container.lines)):
        return
    # The probe's period is not in step with the container's start.
    if probe.patience <= ran - stopping <= probe.patience + 2 * probe.period:
        timing = Evidence("spec", f"its last run took {ran}s, and the probe gives up after {probe.patience}s")
        message, evidence = (
            f"has a {probe} that probably fails, so {container.name} is killed",
            (timing, container.restart_evidence),
        )
        yield case.blame("liveness-probe-failing", message, *evidence, detail=Detail.DEFAULT, grounds=Grounds.DERIVED)


def _hint(failures: ProbeFailures) -> str:
    probe, container = failures.probe, failures.container
    said = " ".join(each.message for each in failures.events)
    if probe is None or container is None:
        return ""
    if failures.asks_undeclared_port:
        declared = listing(str(port.number) for port in container.ports)
        return f"; the container declares port {declared}, not {probe.port}"
    if _WRONG_PROTOCOL.search(said):
        return "; the responses suggest that the port speaks another protocol"
    if "statuscode: 404" in said:
        return f"; the application does not serve the path {probe.path}"
    if probe.kind != "readiness" and probe.patience <= _QUICK_SECONDS and "startup" not in container.probes:
        return f"; with a delay of {probe.delay}s it gives up after {probe.patience}s, which may be too soon"
    if re.search("deadline exceeded|Client.Timeout|timed out", said):
        return f"; it gets no answer within its timeout of {probe.timeout}s"
    if probe.kind != "readiness" and "refused" in said:
        return f"; nothing listens yet after {probe.patience}s, so its delay may be too short"
    return ""

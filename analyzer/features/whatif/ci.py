"""`whatif`'s verdicts for a CI system, each at the line of its manifest."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

from analyzer.features.whatif.results import Check, WhatIf
from analyzer.features.whatif.summary import CHECK_TITLES, verdict_line
from analyzer.model.base import Ref
from analyzer.model.errors import Severity
from analyzer.model.words import counted
from analyzer.render import ci, ci_doubts

_STATUS: dict[bool | None, Literal["passed", "failed", "skipped"]] = {True: "passed", False: "failed", None: "skipped"}
_RULES = {
    Check.ADMISSION: (
        "The API server would refuse it, or its pods.",
        "Change the manifest, or the policy that it names.",
    ),
    Check.REFERENCES: ("It needs a ConfigMap, Secret or claim that does not exist.", "Add it, or correct the name."),
    Check.STEADY_STATE: ("Some of its pods would find no node.", "Lower its requests or replicas, or add nodes."),
    Check.ROLLOUT: ("Its rollout would stall.", "Let old pods go earlier, or make room for the surge."),
    Check.HPA_MAX: ("Its HPA could not reach its maximum.", "Lower maxReplicas, raise the quota or add nodes."),
    Check.DRAIN: ("The drain would not finish.", "Let its pods be evicted, or delete them by hand."),
    Check.AFTERWARDS: ("Something that works now would be broken.", "Change the manifest that breaks it."),
    Check.UPGRADE: ("It is in the way of the upgrade.", "Change it before the upgrade."),
}


class _Verdict(NamedTuple):
    subject: Ref
    check: Check
    passed: bool | None
    message: str
    file: str | None = None
    line: int | None = None

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.passed is False else Severity.WARNING

    def __str__(self) -> str:
        return f"{CHECK_TITLES[self.check]}: {'cannot tell: ' if self.passed is None else ''}{self.message}"


def junit(result: WhatIf) -> str:
    cases = [
        ci.TestCase(
            name=f"{each.check}: {each.subject}",
            group=str(each.subject),
            status=_STATUS[each.passed],
            message=each.message,
            lines=[each.message],
            file=each.file,
            line=each.line,
        )
        for each in _verdicts(result)
    ]
    cases += ci_doubts.test_cases(result.doubts)
    if not any(case.status == "failed" for case in cases):
        answer = verdict_line(result)
        status = _STATUS[result.fits]
        cases.append(ci.TestCase(name="whatif", group="kubesnap", status=status, message=answer, lines=[answer]))
    if limits := _limits(result):
        cases.append(ci.TestCase(name="limits", group="kubesnap", status="skipped", message=" ".join(limits)))
    return ci.junit(cases)


def sarif(result: WhatIf) -> str:
    rules = [
        ci.AlertRule(id=f"whatif-{check}", summary=summary, advice=advice, severity=Severity.ERROR)
        for check, (summary, advice) in _RULES.items()
    ]
    alerts = [
        ci.Alert(
            rule=f"whatif-{first.check}",
            severity=first.severity,
            subject=first.subject,
            message=f"{first.subject}: {' '.join(map(str, (first, *others)))}",
            file=first.file or result.snapshot.inputs[0],
            line=first.line,
            fingerprint=sha256(f"whatif {first.subject}".encode()).hexdigest()[:16],
        )
        for first, *others in _troubles(result)
    ]
    if doubtful := ci_doubts.alerts(result.doubts, result.snapshot.inputs[0]):
        rules, alerts = [*rules, ci_doubts.RULE], [*alerts, *doubtful]
    return ci.sarif(rules, alerts, [(None, limit) for limit in _limits(result)])


def github(result: WhatIf) -> str:
    troubles = _troubles(result)
    failing = sum(first.passed is False for first, *_ in troubles)
    totals = f"{counted(failing, 'error')}, {counted(len(troubles) - failing, 'warning')}. {verdict_line(result)}"
    lines = [ci.annotation(Severity.INFO, "kubesnap", [totals, *_limits(result)])]
    lines += ci_doubts.annotations(result.doubts)
    for verdicts in troubles:
        first = verdicts[0]
        lines.append(
            ci.annotation(first.severity, str(first.subject), list(map(str, verdicts)), first.file, first.line)
        )
    return "".join(lines)


def _limits(result: WhatIf) -> list[str]:
    absent = f"Not in the snapshot, so assumed not to exist: {', '.join(result.taken_as_none)}."
    risks = [f"A risk for {each.ref}: {each.message}." for each in result.breaks if not each.fails]
    return [*risks, *([absent] if result.taken_as_none else []), *result.caveats]


def _troubles(result: WhatIf) -> list[list[_Verdict]]:
    """By object, with failures ahead of doubts."""
    by_subject = defaultdict(list)
    for verdict in sorted(_verdicts(result), key=lambda each: each.passed is None):
        if not verdict.passed:
            by_subject[verdict.subject].append(verdict)
    return list(by_subject.values())


def _verdicts(result: WhatIf) -> Iterator[_Verdict]:
    for obj in result.refused:
        yield _Verdict(
            Ref(obj.kind, obj.namespace or "", obj.name), Check.ADMISSION, False, obj.message, obj.file, obj.line
        )
    yield from (_Verdict(each.ref, Check.DRAIN, False, each.message) for each in result.drain_blockers)
    for broken in (each for each in result.breaks if each.fails):
        message = f"{broken.sentence} {broken.advice}"
        yield _Verdict(broken.ref, broken.check, False, message, broken.file, broken.line)
    judged = set()
    for workload in result.workloads:
        for verdict in workload.verdicts:
            judged.add((workload.namespace, workload.ref.argument))
            yield _Verdict(workload.ref, verdict.check, verdict.passed, verdict.message, workload.file, workload.line)
    # The rest are pods that a drain displaces, and workloads of kinds that we do not know.
    waiting = defaultdict(list)
    for pod in result.unplaced:
        waiting[pod.namespace, pod.workload].append(pod)
    undecided = {(each.namespace, each.workload) for each in result.undecided} if result.verdict == "unknown" else set()
    for key, pods in waiting.items():
        if key not in judged and key not in undecided:
            yield _Verdict(
                _ref(*key), Check.STEADY_STATE, False, f"No node takes {counted(len(pods), 'pod')}: {pods[0].message}"
            )
    for each in result.undecided:
        if (each.namespace, each.workload) not in judged:
            yield _Verdict(_ref(each.namespace, each.workload), Check.STEADY_STATE, None, each.reason)


def _ref(namespace: str, workload: str) -> Ref:
    kind, _, name = workload.partition("/")
    return Ref(kind, namespace, name)

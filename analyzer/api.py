"""The library: what `analyzer` exports."""

from analyzer.analysis.capacity import Capacity, capacity
from analyzer.analysis.hpa.decision import HpaExplanations, why_hpa
from analyzer.analysis.pending import PodExplanations
from analyzer.analysis.rightsize.results import Rightsizing
from analyzer.analysis.rightsize.suggestions import rightsize
from analyzer.analysis.timeline import Timeline, timeline
from analyzer.analysis.utilization import Policy, Utilization, utilization
from analyzer.analysis.validation import Validation, validate
from analyzer.analysis.whatif.results import WhatIf
from analyzer.checks.finding import CheckResult, Finding
from analyzer.config.policy import load_policy
from analyzer.config.settings import load_baseline, load_config
from analyzer.config.whatif import whatif
from analyzer.kubectl.library import objects, read_log
from analyzer.loading.loader import load
from analyzer.loading.series import load_each
from analyzer.model.errors import KubesnapError, NotFoundError, Problem, Severity
from analyzer.model.incident import Incident
from analyzer.model.snapshot import Snapshot
from analyzer.render.json import to_json
from analyzer.reporting.check import check
from analyzer.reporting.comparison import Diff, diff
from analyzer.reporting.history.build import history
from analyzer.reporting.history.results import History
from analyzer.reporting.report import Report, report
from analyzer.reporting.why import ObjectExplanations, why, why_pod

__all__ = [
    "Capacity",
    "CheckResult",
    "Diff",
    "Finding",
    "History",
    "HpaExplanations",
    "Incident",
    "KubesnapError",
    "NotFoundError",
    "ObjectExplanations",
    "PodExplanations",
    "Policy",
    "Problem",
    "Report",
    "Rightsizing",
    "Severity",
    "Snapshot",
    "Timeline",
    "Utilization",
    "Validation",
    "WhatIf",
    "capacity",
    "check",
    "diff",
    "history",
    "load",
    "load_baseline",
    "load_config",
    "load_each",
    "load_policy",
    "objects",
    "read_log",
    "report",
    "rightsize",
    "timeline",
    "to_json",
    "utilization",
    "validate",
    "whatif",
    "why",
    "why_hpa",
    "why_pod",
]

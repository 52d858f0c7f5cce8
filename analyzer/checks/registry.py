"""Every rule: those on the input, then failures, then risks. Findings of one severity are listed in this order."""

from collections.abc import Sequence
from types import ModuleType

from analyzer.checks.pack_rules import pack_rule
from analyzer.checks.rule import Rule
from analyzer.checks.rules import (
    alerts,
    budgets,
    certificates,
    cluster,
    hpa_maximum,
    hpa_targets,
    inputs,
    node_health,
    node_load,
    pod_sizing,
    workloads,
)
from analyzer.checks.symptom_rules import symptom_rules
from analyzer.packs.format import Pack


def _rules_in(*modules: ModuleType) -> list[Rule]:
    return [rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)]


_RISKS = _rules_in(
    node_health, hpa_targets, hpa_maximum, node_load, cluster, certificates, workloads, budgets, pod_sizing, alerts
)
RULES: dict[str, Rule] = {rule.id: rule for rule in (*_rules_in(inputs), *symptom_rules(), *_RISKS)}


def rules_with(packs: Sequence[Pack]) -> dict[str, Rule]:
    return RULES | {entry.id: pack_rule(entry) for pack in packs for entry in pack.rules}


def needs_of(rule: str) -> tuple[str, ...]:
    """A pack's rule needs only the object that it is about."""
    return RULES[rule].needs if rule in RULES else ()

"""Every rule, causes before their symptoms: findings of one severity are listed in this order."""

from analyzer.checks.rule import Rule
from analyzer.checks.rules import (
    budgets,
    cluster,
    hpa_maximum,
    hpa_metrics,
    hpa_targets,
    inputs,
    network,
    node_health,
    node_load,
    objects,
    pod_containers,
    pod_health,
    pod_scheduling,
    pod_sizing,
    workload_health,
    workloads,
)

RULES: dict[str, Rule] = {
    rule.id: rule
    for module in (
        inputs,
        node_health,
        pod_containers,
        pod_scheduling,
        pod_health,
        workload_health,
        network,
        objects,
        hpa_targets,
        hpa_metrics,
        hpa_maximum,
        node_load,
        cluster,
        workloads,
        budgets,
        pod_sizing,
    )
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}

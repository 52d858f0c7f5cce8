"""Every rule, causes before their symptoms: findings of one severity are listed in this order."""

from analyzer.checks.rule import Rule
from analyzer.checks.rules import (
    autoscalers,
    budgets,
    cluster,
    inputs,
    network,
    node_health,
    node_load,
    objects,
    pod_health,
    pod_sizing,
    workload_health,
    workloads,
)

RULES: dict[str, Rule] = {
    rule.id: rule
    for module in (
        inputs,
        node_health,
        pod_health,
        workload_health,
        network,
        objects,
        autoscalers,
        node_load,
        cluster,
        workloads,
        budgets,
        pod_sizing,
    )
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}

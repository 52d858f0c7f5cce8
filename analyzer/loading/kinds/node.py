"""Nodes, leases and namespaces."""

import msgspec

from analyzer.loading.kinds.common import ApiObject, Context, WrittenResources, quantities
from analyzer.model import base
from analyzer.model import node as model
from analyzer.model.base import ApiValue, Int, Time
from analyzer.model.constraints import Taint


class NodeSpec(ApiValue, frozen=True):
    unschedulable: bool = False
    taints: tuple[Taint, ...] = ()


class NodeStatus(ApiValue, frozen=True):
    capacity: WrittenResources = {}
    allocatable: WrittenResources = {}
    conditions: tuple[model.NodeCondition, ...] = ()
    addresses: tuple[model.NodeAddress, ...] = ()
    node_info: model.SystemInfo = model.SystemInfo()
    declared_features: tuple[str, ...] = ()


class PrintedTotals(ApiValue, frozen=True):
    requests: WrittenResources = {}
    limits: WrittenResources = {}
    pods: Int | None = None


def _totals(json: str) -> model.Totals | None:
    try:
        printed = msgspec.json.decode(json, type=PrintedTotals)
    except msgspec.DecodeError:  # most nodes have none
        return None
    return model.Totals(quantities(printed.requests), quantities(printed.limits), printed.pods)


class Node(ApiObject, frozen=True, kw_only=True):
    spec: NodeSpec = NodeSpec()
    status: NodeStatus = NodeStatus()

    def to_model(self, context: Context) -> model.Node:
        status = self.status
        node = model.Node(
            **context.object_fields(self.metadata, namespaced=False),
            capacity=context.pool.get(quantities, status.capacity),
            recorded_allocatable=context.pool.get(quantities, status.allocatable),
            unschedulable=self.spec.unschedulable,
            taints=self.spec.taints,
            conditions=status.conditions,
            addresses=status.addresses,
            system=status.node_info,
            features=status.declared_features,
            totals=_totals(self.metadata.annotations.printed_totals),
        )
        if not node.allocatable:
            context.warn(("status",), "has neither allocatable nor capacity, so the node's utilization is unknown")
        for name, quantity in node.allocatable.items():
            if quantity.masked or quantity.nanos < 0:
                fault = "is masked, so it is unknown" if quantity.masked else "is negative"
                context.warn(("status", "allocatable", name), fault)
        return node


class LeaseSpec(ApiValue, frozen=True):
    holder_identity: str | None = None
    acquire_time: Time | None = None
    renew_time: Time | None = None


class Lease(ApiObject, frozen=True, kw_only=True):
    spec: LeaseSpec = LeaseSpec()

    def to_model(self, context: Context) -> model.Lease:
        spec = self.spec
        return model.Lease(
            **context.object_fields(self.metadata),
            holder=spec.holder_identity,
            acquired=spec.acquire_time,
            renewed=spec.renew_time,
        )


class Namespace(ApiObject, frozen=True, kw_only=True):
    def to_model(self, context: Context) -> base.Namespace:
        return base.Namespace(**context.object_fields(self.metadata, namespaced=False))

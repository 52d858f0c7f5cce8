"""Lists of resources, and the whole numbers that the scheduler and our JSON count in."""

from collections.abc import Iterable, Mapping

from analyzer.model.quantity import NANO, Quantity

CPU, MEMORY, STORAGE, PODS = "cpu", "memory", "ephemeral-storage", "pods"

ResourceList = Mapping[str, Quantity]
Amounts = Mapping[str, int]
"""Millicores for cpu, whole units for all else."""

BYTES_A_MILLICORE = 2**32 / 1000
"""To rank cpu against memory, a core is set equal to 4 GiB."""

_FIRST = {CPU: 0, MEMORY: 1, PODS: 2, STORAGE: 3}


def add(lists: Iterable[ResourceList]) -> dict[str, Quantity]:
    """Sum in order: the first addend that is not zero decides how a sum prints."""
    total: dict[str, Quantity] = {}
    for resources in lists:
        for name, quantity in resources.items():
            total[name] = total[name] + quantity if name in total else quantity
    return total


def largest(lists: Iterable[ResourceList]) -> dict[str, Quantity]:
    most: dict[str, Quantity] = {}
    for resources in lists:
        for name, quantity in resources.items():
            most[name] = most[name].max(quantity) if name in most else quantity
    return most


def unit(resource: str) -> int:
    """How many billionths make one of the units that this resource is counted in."""
    return 10**6 if resource == CPU else NANO


def amounts(resources: ResourceList) -> dict[str, int]:
    return {name: quantity.milli if name == CPU else quantity.value for name, quantity in resources.items()}


def is_hugepages(resource: str) -> bool:
    return resource.startswith("hugepages-")


def is_extended(resource: str) -> bool:
    """One that a device plugin or an administrator offers, such as GPUs."""
    return "/" in resource and "kubernetes.io/" not in resource


def is_volume_limit(resource: str) -> bool:
    """How many volumes a node can attach. Nodes list it as allocatable, but no pod requests it."""
    return resource.startswith("attachable-volumes-")


def in_bytes(resource: str) -> bool:
    return resource in (MEMORY, STORAGE, "storage") or is_hugepages(resource)


def in_reading_order(resources: Iterable[str]) -> list[str]:
    return sorted(resources, key=lambda name: (_FIRST.get(name, len(_FIRST)), name))


def percent(part: int | None, whole: int | None) -> float | None:
    """With two decimals, halves rounded away from zero. A share of nothing is unknown."""
    if part is None or whole is None or whole <= 0:
        return None
    hundredths = (20_000 * abs(part) + whole) // (2 * whole)
    return (hundredths if part >= 0 else -hundredths) / 100

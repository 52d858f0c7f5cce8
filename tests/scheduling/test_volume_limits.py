"""Attach limits. Each answer is what kube-scheduler 1.34.3 did with these objects."""

import pytest

import analyzer
from tests.support import node, obj, pod, snapshot

DRIVER, STORAGE = "disk.example.com", "storage.k8s.io/v1"
FULL = "0/1 nodes are available: 1 node(s) exceed max volume count."
SIZE = {"accessModes": ["ReadWriteOnce"], "storageClassName": "disk"}


def claim(name, driver=DRIVER):
    """Bound to a volume of the driver; without one, waiting for its first pod."""
    spec = SIZE | {"resources": {"requests": {"storage": "1Gi"}}}
    if driver is None:
        return [obj("v1", "PersistentVolumeClaim", name, "shop", spec=spec)]
    volume = SIZE | {"capacity": {"storage": "1Gi"}, "csi": {"driver": driver, "volumeHandle": name}}
    bound = {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
    return [
        obj("v1", "PersistentVolume", name, spec=volume),
        obj(
            "v1",
            "PersistentVolumeClaim",
            name,
            "shop",
            metadata=bound,
            spec=spec | {"volumeName": name},
            status={"phase": "Bound"},
        ),
    ]


def user(name, on, claims):
    return pod(
        name, on, spec={"volumes": [{"name": each, "persistentVolumeClaim": {"claimName": each}} for each in claims]}
    )


def objects(wanted, limit, detaching):
    drivers = [{"name": DRIVER, "nodeID": "n1", "allocatable": {"count": limit}}]
    attachment = {"attacher": DRIVER, "nodeName": "n1", "source": {"persistentVolumeName": "d"}}
    return [
        node(),
        obj(STORAGE, "CSINode", "n1", spec={"drivers": drivers}),
        obj(STORAGE, "StorageClass", "disk", provisioner=DRIVER, volumeBindingMode="WaitForFirstConsumer"),
        *(each for name in "abcd" for each in claim(name)),
        *claim("other", "nfs.example.com"),
        *claim("unbound", None),
        *([obj(STORAGE, "VolumeAttachment", "d", spec=attachment)] if detaching else []),
        user("first", "n1", ["a", "b"]),
        user("second", "n1", ["a"]),
        user("waiting", None, wanted),
    ]


CASES = [
    (["c"], 2, False, False),
    (["c"], 3, False, True),
    (["c", "d"], 3, False, False),
    (["a", "c"], 3, False, True),
    (["a"], 1, False, True),
    (["other"], 2, False, True),
    (["unbound"], 2, False, False),
    (["c"], 3, True, False),
]


@pytest.mark.parametrize(("wanted", "limit", "detaching", "fits"), CASES)
def test_a_node_attaches_only_so_many_volumes(wanted, limit, detaching, fits):
    (answer,) = analyzer.why_pod(snapshot(*objects(wanted, limit, detaching))).pods
    assert answer.schedulable is fits
    assert fits or answer.message == FULL


def test_the_shortage_is_told_in_numbers():
    (answer,) = analyzer.why_pod(snapshot(*objects(["c", "d"], 3, False))).pods
    assert answer.nearest_miss.obstacles == [f"needs 2 volumes of {DRIVER}, has 2 of 3 attached"]
    assert answer.nearest_miss.changes == ["move 1 volume off n1"]

"""A day of hourly snapshots, with troubles planted at known hours."""

from datetime import timedelta

from tests.support import NOW, as_list, as_yaml, condition, container, deployment, hpa, merged, node, obj, pod, write

BAD_IMAGE, LEAK, SATURATION, FLAPPING = range(5, 8), range(10, 16), range(17, 20), range(6)


def at(hour):
    return NOW + timedelta(hours=hour)


def stamp(hour):
    return at(hour).strftime("%Y-%m-%dT%H:%M:%SZ")


def metrics(name, hour, cpu, mebibytes):
    used = [{"name": "app", "usage": {"cpu": f"{cpu}m", "memory": f"{mebibytes}Mi"}}]
    return obj(
        "metrics.k8s.io/v1beta1", "PodMetrics", name, "shop", timestamp=stamp(hour), window="15s", containers=used
    )


def workload(name, count, hour, cpu=100, mebibytes=200, image="app:1", status=None):
    own = container(cpu="500m", memory="512Mi") | {"image": image}
    ready = {"replicas": count, "readyReplicas": 0 if status else count, "observedGeneration": 1}
    items = [merged(deployment(name, count), {"spec": {"template": {"spec": {"containers": [own]}}}, "status": ready})]
    for number in range(count):
        items.append(
            pod(f"{name}-abc-{number}", f"n{number % 2}", app=name, spec={"containers": [own]}, status=status or {})
        )
        items += [] if status else [metrics(f"{name}-abc-{number}", hour, cpu + 10 * number, mebibytes)]
    return items


def cluster(hour, uid="ours"):
    items = [obj("v1", "Namespace", "kube-system", metadata={"uid": uid}), pod("dns", "n0", namespace="kube-system")]
    for number in range(2):
        ready = {"conditions": [condition("Ready", "True", lastHeartbeatTime=stamp(hour))]}
        items.append(
            node(
                f"n{number}",
                "16",
                "64Gi",
                labels={"pool": "ab"[number]},
                status=ready,
                metadata={"uid": f"{uid}-{number}"},
            )
        )
        items.append(
            obj(
                "metrics.k8s.io/v1beta1",
                "NodeMetrics",
                f"n{number}",
                timestamp=stamp(hour),
                usage={"cpu": f"{900 + 20 * hour}m", "memory": "4Gi"},
            )
        )
    waiting = {"reason": "ImagePullBackOff", "message": 'Back-off pulling image "app:2": app:2: not found'}
    failing = {
        "phase": "Pending",
        "conditions": [condition("Ready", "False")],
        "containerStatuses": [{"name": "app", "state": {"waiting": waiting}}],
    }
    items += workload("api", 2, hour, image="app:2", status=failing) if hour in BAD_IMAGE else workload("api", 2, hour)
    items += workload("cache", 1, hour, mebibytes=200 + 300 * (hour - LEAK.start + 1) if hour in LEAK else 200)
    replicas = 6 if hour in SATURATION else 3
    limited = [condition("ScalingLimited", "True", reason="TooManyReplicas")] if hour in SATURATION else []
    items += [
        *workload("web", replicas, hour, cpu=400 if limited else 240),
        hpa(bounds=(2, 6), current=replicas, conditions=limited),
    ]
    jumpy = 2 + hour % 2 if hour in FLAPPING else 2
    return [*items, *workload("jumpy", jumpy, hour, cpu=245), hpa("jumpy", "jumpy", (2, 9), jumpy)]


def write_day(folder="day", hours=range(24)):
    """The names do not tell the order."""
    for hour in hours:
        write(f"{folder}/{hour * 7 % 24:02}.yaml", as_yaml(as_list(cluster(hour))))
    return folder

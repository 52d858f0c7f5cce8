"""A cluster in which every text that a snapshot can supply tries to be something else."""

from tests.support import ZONE, condition, container, event, hpa, node, pod

TEXT = '<script>window.pwned=1</script><img src=x onerror="window.pwned=1">|`[x](http://e.test) @team\x1b[2J\x9b\u202e\n::error::\n# x'
SECRET = "hunter2"


def items():
    state = {"name": TEXT, "state": {"waiting": {"reason": "CreateContainerConfigError", "message": TEXT}}}
    spec = {"containers": [container(TEXT, image=TEXT, env=[{"name": "PASSWORD", "value": SECRET}])]}
    metadata = {"annotations": {"token": SECRET}}
    return [
        node(
            TEXT,
            labels={ZONE: TEXT, "pool": TEXT},
            status={"conditions": [condition("Ready", "False", 60, message=TEXT)]},
            metadata=metadata,
        ),
        node("n2", spec={"taints": [{"key": TEXT, "effect": "NoSchedule"}]}),
        pod(TEXT, TEXT, namespace=TEXT, app=TEXT, spec=spec, status={"containerStatuses": [state]}, metadata=metadata),
        pod("waiting", None, "9", spec={"nodeSelector": {TEXT: TEXT}}),
        pod("broken", cpu=TEXT),
        hpa(
            TEXT,
            TEXT,
            conditions=[condition("ScalingActive", "False", reason="FailedGetResourceMetric", message=TEXT)],
            metadata=metadata,
        ),
        event("e", TEXT, reason=TEXT, message=TEXT),
    ]

"""No removed value is in a copy, whatever its place."""

import base64
import html
import json
import random
import re
import string
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support import condition, container, dump, event, kubesnap, node, obj, pod, write


def redacted(*items, flags=()):
    outcome = kubesnap("redact", dump(*items), "--output-file", "copy.json", *flags)
    assert outcome.code == 0, outcome.err
    return Path("copy.json").read_text()


def message_after(message, *items, flags=()):
    copy = json.loads(redacted(*items, event("e", "gone", message=message), flags=flags))
    return next(item["message"] for item in copy["items"] if item["kind"] == "Event")


class Planter:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.planted = []

    def __call__(self):
        alphabet = self.random.choice(
            [string.ascii_lowercase, string.ascii_letters + string.digits, "0123456789abcdef"]
        )
        self.planted.append("s" + "".join(self.random.choices(alphabet, k=self.random.randint(11, 30))))
        return self.planted[-1]

    def unknown_fields(self, value, key=""):
        """In every mapping of the API's own, a field that nobody has thought of."""
        if isinstance(value, list):
            return [self.unknown_fields(each) for each in value]
        if not isinstance(value, dict) or key in ("labels", "requests", "limits", "allocatable", "data", "stringData"):
            return value
        new = self() if key == "annotations" else self.random.choice([self, lambda: {"deep": [self()]}])()
        return {name: self.unknown_fields(each, name) for name, each in value.items()} | {"newField": new}


def cluster(secret):
    def handler():
        headers = [{"name": "X-Id", "value": secret()}]
        return {"httpGet": {"path": f"/up?id={secret()}", "port": 80, "httpHeaders": headers}}

    def app(name):
        return container(
            name,
            command=["sh", "-c", f"run --with {secret()}"],
            args=[secret(), f"--flag={secret()}"],
            workingDir=secret(),
            env=[{"name": "A", "value": secret()}, {"name": "URL", "value": f"db://me:{secret()}@db:5432/x"}],
            livenessProbe={"exec": {"command": [secret()]}},
            readinessProbe=handler(),
            lifecycle={"preStop": {"exec": {"command": [secret()]}}, "postStart": handler()},
        )

    def spec():
        volumes = [
            {"name": "a", "csi": {"driver": "d", "volumeAttributes": {"id": secret()}}},
            {"name": "b", "flexVolume": {"options": {"id": secret()}}},
            {"name": "c", "gitRepo": {"repository": secret()}},
        ]
        lists = {key: [app(key.lower())] for key in ("containers", "initContainers", "ephemeralContainers")}
        return lists | {"volumes": volumes}

    def metadata():
        applied = json.dumps({"spec": {"env": [{"value": secret()}]}})
        return {"annotations": {"note": secret(), "kubectl.kubernetes.io/last-applied-configuration": applied}}

    def template():
        return {"template": {"metadata": metadata(), "spec": spec()}}

    def of(version, kind, namespace="shop", **body):
        return obj(version, kind, "x", namespace, metadata=metadata(), **body)

    ended = {"terminated": {"reason": "Error", "exitCode": 1, "message": secret()}}
    encoded = base64.b64encode(secret().encode()).decode()
    secret.planted.append(encoded)
    return [
        node(metadata=metadata(), spec={"providerID": secret()}),
        pod(metadata=metadata(), spec=spec(), status={"containerStatuses": [{"name": "app", "lastState": ended}]}),
        *(of("apps/v1", kind, spec=template()) for kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")),
        of("batch/v1", "Job", spec=template()),
        of("batch/v1", "CronJob", spec={"jobTemplate": {"spec": template()}}),
        of("v1", "ReplicationController", spec=template()),
        of("v1", "PodTemplate", **template()),
        of("apps/v1", "ControllerRevision", data={"spec": template()}),
        of("v1", "ConfigMap", data={"a": secret(), "b": f"x: 1\ny: {secret()}\n"}, binaryData={"c": secret()}),
        of("v1", "Secret", data={"a": encoded}, stringData={"b": secret()}),
        of("v1", "Service", spec={"ports": [{"port": 80}]}),
        of("v1", "PersistentVolume", None, spec={"mountOptions": [secret()], "csi": {"volumeHandle": secret()}}),
        of("storage.k8s.io/v1", "StorageClass", None, parameters={"id": secret()}),
        of(
            "admissionregistration.k8s.io/v1",
            "MutatingWebhookConfiguration",
            None,
            webhooks=[{"name": "w", "clientConfig": {"url": secret(), "caBundle": secret()}}],
        ),
        of("example.com/v1", "Database", spec={"name": secret(), "users": [{"id": secret()}]}, status={"x": secret()}),
        of("example.com/v1", "Service", spec={"externalName": secret()}),
    ]


@pytest.mark.parametrize("flags", [(), ("--anonymize",)])
@pytest.mark.parametrize("seed", range(4))
def test_no_planted_secret_is_left(seed, flags):
    secret = Planter(seed)
    items = secret.unknown_fields(cluster(secret))
    for number, value in enumerate(secret.planted):
        text = secret.random.choice(["{}", "bad value {}.", 'got "{}"', "x={};y", "run -p{}", r"a\n{}"]).format(value)
        places = [
            event(f"e{number}", "gone", message=text),
            pod(f"p{number}", status={"message": text}),
            pod(f"p{number}", status={"containerStatuses": [{"name": "app", "state": {"waiting": {"message": text}}}]}),
            obj("example.com/v1", "Thing", f"t{number}", status={"conditions": [condition("A", "True", message=text)]}),
        ]
        items.append(secret.random.choice(places))
    write("bundle/dump.json", json.dumps({"kind": "List", "apiVersion": "v1", "items": items}))
    write("bundle/shop/p/logs.txt", secret())

    outcome = kubesnap("redact", "bundle", "--output-file", "copy.json", *flags)

    assert (outcome.code, outcome.err) == (0, "")
    assert f"{len(items):,} objects" in outcome.out
    written = outcome.out + "".join(path.read_text() for path in Path().glob("copy.json*"))
    assert len(secret.planted) > 500
    assert [value for value in secret.planted if value in written] == []


def with_env(name, value):
    return pod(spec={"containers": [container(env=[{"name": name, "value": value}])]})


@pytest.mark.parametrize("spell", [str, lambda value: quote(value, safe=""), lambda value: json.dumps(value)[1:-1]])
def test_a_value_is_masked_however_a_message_spells_it(spell):
    value = 'tr0ub "4dor"/&é'
    assert message_after(f"bad {spell(value)} here", with_env("A", value)) == "bad *** here"


def test_a_short_password_is_masked():
    assert message_after("login with 4711 failed", with_env("DB_PASSWORD", "4711")) == "login with *** failed"


@pytest.mark.parametrize("value", ["connection refused", "true", "kubernetes.io", "app:1"])
def test_ordinary_words_and_kept_names_are_not_masked(value):
    message = f"it says {value} now"
    assert message_after(message, with_env("A", value)) == message


def test_a_credential_that_no_object_holds_is_masked():
    assert message_after("GET https://me:hunter22@example.com/", pod()) == "GET https://me:***@example.com/"


def test_the_runtimes_reason_for_not_starting_stays():
    ended = {"terminated": {"reason": "StartError", "message": "executable file not found"}}
    assert "executable file not found" in redacted(pod(status={"containerStatuses": [{"name": "a", "state": ended}]}))


def test_the_words_of_a_problem_are_left_out():
    assert "hunter22" not in redacted(node(), pod(cpu="hunter22"))


def test_the_keys_of_a_config_map_stay():
    copy = json.loads(redacted(obj("v1", "ConfigMap", "c", "shop", data={"mode": "fast"})))
    assert copy["items"][1]["data"] == {"mode": ""}


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "spell",
    [
        quote,
        repr,
        html.escape,
        str.upper,
        encoded,
        lambda value: encoded(f"admin:{value}"),
        lambda value: quote(quote(value)),
        lambda value: json.dumps(value, ensure_ascii=False),
        lambda value: json.dumps(json.dumps(value)),
        lambda value: json.dumps(value).replace("<", "\\u003c"),
        lambda value: value.replace(" ", "\n"),
    ],
)
def test_a_value_is_masked_however_it_is_escaped_or_encoded(spell):
    value = "tr0ub <4dor>/é\"x'y"
    masked = message_after(f"bad {spell(value)} here", with_env("A", value))
    assert re.sub(r"""[\\"']""", "", masked) == "bad *** here"


TOKEN = "k3J9x0Qm7Lp2Vb8Zr5Tn1Wc4"


@pytest.mark.parametrize(
    ("holder", "repeat"),
    [
        (with_env("A", TOKEN), TOKEN[:18]),
        (with_env("A", f"eu:{TOKEN}:rw"), TOKEN),
        (with_env("A", encoded("hunter22")), "hunter22"),
        (obj("v1", "ConfigMap", "c", "shop", binaryData={"k": encoded("hunter22")}), "hunter22"),
        (
            obj("v1", "Secret", "s", "shop", data={"k": encoded(json.dumps({"auth": encoded("u:hunter22")}))}),
            "hunter22",
        ),
    ],
)
def test_a_part_of_a_value_is_masked(holder, repeat):
    assert message_after(f"bad {repeat} here", holder) == "bad *** here"


@pytest.mark.parametrize("path", [f"/up/{TOKEN}", "/up;id=hunter22", "/up#hunter22", "http://u:hunter22@h/up"])
def test_a_path_keeps_no_credential(path):
    probed = pod(spec={"containers": [container(livenessProbe={"httpGet": {"path": path, "port": 80}})]})
    copy = redacted(probed, event("e", "p", message=f"Get {path}: EOF"))
    assert ("/up" in copy, TOKEN in copy, "hunter22" in copy) == (True, False, False)


@pytest.mark.parametrize(("image", "kept"), [("u:hunter22@r.io/a:1", "u:***@r.io/a:1"), ("a:1@sha256:0f",) * 2])
def test_an_image_keeps_no_password(image, kept):
    pulling = pod(spec={"containers": [container(image=image)]})
    assert redacted(pulling, event("e", "p", message=f"bad image {image}")).count(kept) == 2


@pytest.mark.parametrize("value", ["node/worker-1", '"reader",', "image: app:1"])
def test_the_words_of_an_ordinary_value_are_not_masked(value):
    message = 'Node worker-1 lacks crd-reader and image "app:1"'
    assert message_after(message, with_env("A", value)) == message

"""Every layout, container and saved form gives the same totals."""

import pytest

import analyzer
from analyzer.loading.archives import streams
from tests.loading import forms
from tests.support import as_yaml, kubesnap, node, write

# Added up apart from the product, from the table of apps in scripts/make_fixtures.py: pods, millicores, MiB.
TOTALS = {
    "general-a1": (8, 3500, 128 + 64 + 70 + 512 + 256 + 2048 + 2 * 1024),
    "general-a2": (6, 2950, 128 + 64 + 200 + 2048 + 2 * 1024),
    "general-b1": (6, 2050, 128 + 64 + 512 + 1024 + 256 + 2048),
    "general-c1": (7, 2950, 128 + 64 + 70 + 512 + 2048 + 2 * 1024),
    "memory-b1": (5, 1700, 128 + 64 + 8192 + 512 + 256),
    "memory-c1": (4, 1650, 128 + 64 + 8192 + 4096),
}


def read(*inputs, stdin=b""):
    outcome = kubesnap("capacity", *inputs, "-o", "json", stdin=stdin)
    assert outcome.code == 0, outcome.err
    assert outcome.json["problems"] == []
    sums = {
        g["name"]: (g["pods"], g["resources"]["cpu"]["requests"], g["resources"]["memory"]["requests"] / 2**20)
        for g in outcome.json["groups"]
    }
    assert sums == TOTALS
    return outcome.json["snapshot"]


@pytest.mark.parametrize("layout", forms.LAYOUTS)
def test_folder(layout):
    for name, content in forms.LAYOUTS[layout].items():
        write(f"bundle/top/{name}", content)
    assert read("bundle")["layouts"] == read("bundle/top")["layouts"] == [layout.partition(" (")[0]]


@pytest.mark.parametrize("container", forms.CONTAINERS)
@pytest.mark.parametrize("layout", forms.LAYOUTS)
def test_archive(layout, container):
    data = forms.CONTAINERS[container]({f"{'long-' * 25}/{name}": text for name, text in forms.LAYOUTS[layout].items()})
    assert (
        read(write("no-extension", data))["layouts"] == read("-", stdin=data)["layouts"] == [layout.partition(" (")[0]]
    )


@pytest.mark.parametrize("chunk", [streams.CHUNK, 61])
@pytest.mark.parametrize("form", forms.SAVED)
def test_saved(form, chunk, monkeypatch):
    """Small chunks put a boundary into every kind of place."""
    monkeypatch.setattr(streams, "CHUNK", chunk)
    monkeypatch.setattr(streams.Stream.read, "__defaults__", (chunk,))
    path = write("dump", forms.SAVED[form])
    assert read(path)["coverage"]["pods"] == read("-", stdin=path.read_bytes())["coverage"]["pods"] == "complete"


@pytest.mark.parametrize("layout", ["OpenShift must-gather", "crust-gather", "support-bundle-kit", "eck-diagnostics"])
def test_the_bundle_tells_its_time(layout):
    summary = read(write("bundle.tar", forms.tar(forms.LAYOUTS[layout])))
    assert summary["captured_at"] == "2026-03-12T14:35:07Z"
    assert summary["captured_at_source"].startswith("the bundle's")


@pytest.mark.parametrize("layout", ["troubleshoot.sh", "crust-gather", "support-bundle-kit"])
def test_the_bundle_tells_its_version(layout):
    summary = read(write("bundle.tar", forms.tar(forms.LAYOUTS[layout])))
    assert (summary["kubernetes_version"], summary["version_source"]) == ("v1.34.1", "server")


def test_a_member_that_crust_gather_declared_too_long_does_not_hide_the_next():
    first = as_yaml(node("a")).ljust(1023, "#").encode() + b"\n"
    data = forms.tar({"cluster/v1/node/a.yaml": first + b"\0", "cluster/v1/node/b.yaml": as_yaml(node("b"))})
    loaded = analyzer.load(write("crust.tar", data[: 512 + 1024] + data[512 + 1536 :]))
    assert ([each.name for each in loaded.nodes], loaded.problems) == (["a", "b"], ())

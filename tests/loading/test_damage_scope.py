"""Damage spoils what it may have touched, and no more."""

import tarfile

import pytest

import analyzer
from tests.loading import forms
from tests.support import as_json, as_list, as_yaml, dump, node, pod, write

ITEMS = [node(), pod(), pod("dns", namespace="kube-system")]


def state(path):
    loaded = analyzer.load(path)
    is_damaged = any(each.severity == "error" for each in loaded.problems)
    return is_damaged, loaded.coverage["Node"].extent, loaded.coverage["Pod"].extent


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("values.yaml", "metadata:\n  team: a\n", (False, "complete", "complete")),
        ("notebook.json", '{"cells": [], "metadata": {}}', (False, "complete", "complete")),
        ("token.age", "age-encryption.org/v1\n", (False, "complete", "complete")),
        ("notes.json", "", (True, "complete", "complete")),
        ("photos.7z", b"7z\xbc\xaf", (True, "complete", "complete")),
        ("pods.json", "", (True, "complete", "partial")),
        ("shop.json", '{"apiVersion": "v1", "items": [{"ki', (True, "partial", "partial")),
        ("shop.json", bytes(4096), (True, "partial", "partial")),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[:12] else "",
)
def test_a_file_beside_a_dump(name, content, expected):
    dump(*ITEMS, name="in/dump.yaml")
    write(f"in/{name}", content)
    assert state("in") == expected


def test_a_stream_that_is_cut_in_a_log_has_all_its_nodes():
    lists = [as_list(ITEMS[:1], "NodeList"), as_list([], "EventList"), as_list(ITEMS[1:], "PodList")]
    text = "\n".join(map(as_json, lists)) + "\n==== START logs for container app of pod shop/p ====\nstarting"
    loaded = analyzer.load(write("dump", text))
    assert state("dump") == (True, "complete", "partial")
    assert "the input is cut short inside a log" in loaded.coverage["Pod"].reasons


@pytest.mark.parametrize(("last", "extent"), [("logs/shop/p/app.log", "complete"), ("more.yaml", "partial")])
def test_an_archive_that_is_cut_in_its_last_member(last, extent):
    data = forms.tar({"dump.yaml": as_yaml(as_list(ITEMS)), last: "# line\n" * 9000})
    assert state(write("in.tar", data[:30_000])) == (True, extent, extent)


@pytest.mark.parametrize(("nuls", "is_damaged"), [(1, False), (2, True)])
def test_nuls_at_the_end(nuls, is_damaged):
    assert state(write("in.yaml", "---\n".join(map(as_yaml, ITEMS)) + "\0" * nuls))[0] is is_damaged


def test_a_tar_whose_last_members_are_zeroed():
    data = forms.tar({"dump.yaml": as_yaml(as_list(ITEMS)), "more.yaml": "#\n" * 9000})
    assert state(write("in.tar", data[: data.index(b"more.yaml")].ljust(len(data), b"\0")))[0]


@pytest.mark.parametrize("blocks", [1, 20, 126, 2048])
def test_the_padding_of_a_tar_is_no_damage(blocks):
    data = forms.tar({"dump.yaml": as_yaml(as_list(ITEMS))}).rstrip(b"\0") + bytes(2 * tarfile.BLOCKSIZE)
    data += bytes(-len(data) % (blocks * tarfile.BLOCKSIZE))
    assert state(write("in.tar", data)) == (False, "complete", "complete")

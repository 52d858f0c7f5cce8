"""No character that reorders text reaches a terminal."""

import os
import select
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import dump, event, kubesnap, node, pod, write

pty = pytest.importorskip("pty")
BIDI = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
TEXT = f"safe{BIDI}text"


def on_a_terminal(arguments):
    """Returns what the command wrote to both streams."""
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "analyzer", *shlex.split(arguments)]
    shown = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=os.environ | {"PYTHONUTF8": "1"}):
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end is closed
            while data := os.read(reader, 65536):
                shown += data
    os.close(reader)
    return shown.decode()


@pytest.fixture(autouse=True)
def _a_snapshot_with_bidi_controls():
    marked = pod("web", namespace="default", metadata={"annotations": {"note": TEXT}})
    dump(node(), marked, event("e", "web", message=TEXT), name="in/dump.yaml")
    write("in/web.log", f"{TEXT}\n")


@pytest.mark.parametrize(
    "arguments",
    [
        "get pod web -o yaml",
        "get pod web -o json",
        "get pod web -o jsonpath={.metadata.annotations.note}",
        "describe pod web",
        "events -A",
        "logs web",
        "timeline -o json",
        "timeline --output-file json=/dev/stderr",
        f"get pod {TEXT}",
        f"report --{TEXT}",
        f"redact --output-file {TEXT}.yaml",
    ],
)
def test_they_are_shown_as_escapes(arguments):
    shown = on_a_terminal(f"{arguments} -f in")
    assert set(shown) & set(BIDI) == set()
    assert "\\u202e" in shown.lower()


def test_a_pipe_gets_them_as_from_kubectl():
    assert kubesnap("logs", "web", "-f", "in").out == f"{TEXT}\n"


def test_progress_is_shown_while_a_command_works_and_is_gone_before_its_result():
    """The input is a pipe, which stays empty until the line has been seen."""
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "analyzer", "get", "nodes", "-o", "name", "-f", "-"]
    shown = b""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        while b"Reading 0 MB (" not in shown:
            assert select.select([reader], [], [], 60)[0], shown
            shown += os.read(reader, 4096)
        process.communicate(Path("in/dump.yaml").read_bytes())
        with suppress(OSError):
            while data := os.read(reader, 4096):
                shown += data
    os.close(reader)
    assert shown.endswith(b" \rnode/n1\r\n")

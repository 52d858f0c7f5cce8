"""Run the command line without starting a process."""

import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from analyzer.cli.main import run


class Outcome(NamedTuple):
    code: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


def kubesnap(*arguments, stdin=b"", **environment):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        mock.patch.dict(os.environ, {"COLUMNS": "120", "KUBESNAP_SNAPSHOT": ""} | environment),
    ):
        code = run([str(argument) for argument in arguments])
    out.flush()
    return Outcome(code, out.buffer.getvalue(), err.getvalue())

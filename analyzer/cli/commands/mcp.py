"""`kubesnap mcp`."""

import gc
from importlib.util import find_spec

from analyzer.cli import progress
from analyzer.cli.options import ConfigFile, PackFiles, Paths
from analyzer.cli.snapshot_options import SnapshotOptions, find_config
from analyzer.loading.inputs import STDIN
from analyzer.model.errors import KubesnapError


def mcp(source: SnapshotOptions, paths: Paths = None, config: ConfigFile = None, packs: PackFiles = None) -> None:
    """Serve a snapshot to an assistant, as an MCP server on standard input and output.

    Its tools are diagnose, why, get, describe, search_logs, timeline and whatif. They read only this snapshot, and
    mask what may be a secret. It needs the extra kubesnap[mcp].

    \b
    Examples:
      kubesnap mcp bundle.tar.gz
    """
    if find_spec("mcp") is None:
        raise KubesnapError("this command needs the extra kubesnap[mcp]. In a clone, run: pip install '.[mcp]'")
    inputs = source.inputs(paths)
    if any(each.path == STDIN for each in inputs):
        raise KubesnapError("standard input carries the protocol, so the snapshot must be a file or a folder")
    settings, snapshot = find_config(config, packs), source.load_anything(inputs, whole_logs=True)
    from analyzer.mcp.server import serve

    progress.end()
    gc.freeze()
    gc.enable()  # unlike any other command, this one goes on making garbage
    serve(snapshot, settings)

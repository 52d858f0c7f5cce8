"""`kubesnap why`."""

import os
from typing import Annotated

import typer

from analyzer.cli import completion
from analyzer.cli.options import (
    AllNamespaces,
    ConfigFile,
    Namespaces,
    NoLogs,
    OutputFiles,
    PackFiles,
    Selector,
    format_option,
)
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions, find_config
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.errors import KubesnapError


def why(
    source: SnapshotOptions,
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="KIND [NAME]...",
            help="Names or prefixes; or TYPE/NAME.",
            autocompletion=completion.targets,
        ),
    ],
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
    no_logs: NoLogs = False,
    config: ConfigFile = None,
    packs: PackFiles = None,
) -> None:
    """Explain why an object of any kind is failing, or an HPA's replica count.

    Without a name: every pending pod, every HPA, or every failing object of another kind.

    For a pending pod it runs the scheduler's filters, and shows why each node refuses it, the smallest change that
    would help, and whether it could preempt others. For an HPA it repeats the controller's arithmetic. For anything
    else it shows its state, its incidents and its findings.

    \b
    Examples:
      kubesnap why pod -f dump.yaml
      kubesnap why pod checkout-6d4f7c9b8-x2k9p -n shop -f dump.yaml
      kubesnap why deployment/checkout -n shop -f dump.yaml
      kubesnap why hpa checkout -f dump.yaml
    """
    from analyzer.features.why import why as explain
    from analyzer.kubectl.api_resources import resolve_kind

    word, slash, _ = targets[0].partition("/")
    if os.path.isfile(targets[0]) and not any(kind.is_called(word) for kind in KNOWN_KINDS.values()):  # noqa: PTH113
        raise KubesnapError("name a kind, such as pod or deployment; the snapshot goes after -f")
    names = targets if slash else targets[1:]
    inputs = source.inputs()
    out = Output(output, output_files, inputs, settings=[*(packs or ()), config])
    settings, snapshot = find_config(config, packs), source.load(inputs)
    kind, chosen = resolve_kind(snapshot, word).kind, () if all_namespaces else namespaces or ()
    if kind == "Pod":
        from analyzer.features.why.pods_view import why_pod_view

        pods = explain.why_pod(snapshot, names, namespaces=chosen, selector=selector, logs=not no_logs, config=settings)
        out.emit(pods, why_pod_view)
    elif kind != "HorizontalPodAutoscaler":
        from analyzer.features.why.view import why_view

        objects = explain.why(
            snapshot, word, names, namespaces=chosen, selector=selector, logs=not no_logs, config=settings
        )
        out.emit(objects, why_view)
    else:
        from analyzer.features.why.autoscalers import why_hpa
        from analyzer.features.why.autoscalers_view import why_hpa_view

        out.emit(why_hpa(snapshot, names, namespaces=chosen, selector=selector), why_hpa_view)
    source.finish(snapshot)

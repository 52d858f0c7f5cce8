"""Commands that answer why, and what if."""

from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.options import AllNamespaces, Namespaces, OutputFiles, Paths, Selector, format_option, parse_counts
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.source import Source


def why(
    source: Source,
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="pod|hpa [NAME]...", help="Names or prefixes; or TYPE/NAME.", autocompletion=lambda: ["pod", "hpa"]
        ),
    ],
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """Why a pod is pending; why an HPA has this many replicas.

    Without a name: every pod that waits for a node, or every HPA.

    \b
    Examples:
      kubesnap why pod -f dump.yaml
      kubesnap why pod checkout-6d4f7c9b8-x2k9p -n shop -f dump.yaml
      kubesnap why hpa checkout -f dump.yaml
    """
    from analyzer.model.kinds import parse_kind

    word, slash, _ = targets[0].partition("/")
    kind, names = parse_kind(word, ("Pod", "HorizontalPodAutoscaler")).kind, targets if slash else targets[1:]
    inputs = source.inputs()
    out = Output(output, output_files, inputs)
    snapshot, chosen = source.load(inputs), () if all_namespaces else namespaces or ()
    if kind == "Pod":
        from analyzer.analysis.pending import why_pod
        from analyzer.views.pending import why_pod_view

        out.emit(why_pod(snapshot, names, namespaces=chosen, selector=selector), why_pod_view)
    else:
        from analyzer.analysis.hpa.decision import why_hpa
        from analyzer.views.autoscalers import why_hpa_view

        out.emit(why_hpa(snapshot, names, namespaces=chosen, selector=selector), why_hpa_view)
    source.finish(snapshot)


def whatif(
    source: Source,
    paths: Paths = None,
    drain: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE|LABELS", help="Take out a node, or all with these labels. Repeatable."),
    ] = None,
    scale: Annotated[
        list[str] | None, typer.Option(metavar="KIND/NAME=N", help="Set a workload's replicas. Repeatable.")
    ] = None,
    hpa_max: Annotated[bool, typer.Option("--hpa-max", help="Put every autoscaler at its maximum.")] = False,
    add_node: Annotated[
        list[str] | None,
        typer.Option(metavar="LIKE=N", help="Add N copies of a node; with 0, ask how many. Repeatable."),
    ] = None,
    namespaces: Annotated[
        list[str] | None, typer.Option("--namespace", "-n", metavar="NAME", help="Where --scale and --hpa-max look.")
    ] = None,
    all_namespaces: AllNamespaces = False,
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """Whether the pods would still fit after a change.

    The changes combine. Exits 1 if some pod does not fit.

    \b
    Examples:
      kubesnap whatif dump.yaml --drain topology.kubernetes.io/zone=eu-west-1a
      kubesnap whatif dump.yaml --scale deployment/checkout=20 -n shop
      kubesnap whatif dump.yaml --hpa-max --add-node worker-1=2
    """
    from analyzer.analysis.whatif.simulation import whatif
    from analyzer.views.whatif import whatif_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs)
    sizes, additions = (
        parse_counts(scale, "--scale", "deployment/web=5"),
        parse_counts(add_node, "--add-node", "worker-1=2"),
    )
    snapshot, chosen = source.load(inputs), () if all_namespaces else namespaces or ()
    result = whatif(snapshot, drain=drain or (), scale=sizes, hpa_max=hpa_max, add_nodes=additions, namespaces=chosen)
    out.emit(result, whatif_view)
    source.finish(snapshot, failed=not result.fits)


def _topics() -> tuple[str, ...]:
    from analyzer.views.explain import TOPICS

    return TOPICS


def explain(
    topic: Annotated[
        str, typer.Argument(metavar="[TOPIC]", help="overcommit, or a rule id.", autocompletion=_topics)
    ] = "rules",
) -> None:
    """Help on overcommit, or on a rule.

    \b
    Examples:
      kubesnap explain
      kubesnap explain overcommit
      kubesnap explain hpa-at-max-replicas
    """
    from analyzer.render.text import render_text
    from analyzer.views.explain import explain_view

    console.write([render_text(explain_view(topic), console.terminal())])

"""The tools. Each one's name, parameters and docstring are what an assistant sees."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from analyzer import api
from analyzer.checks.config import Config
from analyzer.features.changes.timeline.view import Shown, timeline_view
from analyzer.features.report.view import report_view
from analyzer.features.whatif.view import whatif_view
from analyzer.features.why.autoscalers_view import why_hpa_view
from analyzer.features.why.pods_view import why_pod_view
from analyzer.features.why.view import why_view
from analyzer.kubectl import formats
from analyzer.kubectl import output as remarks
from analyzer.kubectl.api_resources import resolve_kind
from analyzer.kubectl.coverage import coverage_warnings
from analyzer.kubectl.describe import describers
from analyzer.kubectl.log_output import LogOutput
from analyzer.kubectl.log_search import Search, compiled
from analyzer.kubectl.log_text import LogOptions
from analyzer.kubectl.logs import LogRequest
from analyzer.kubectl.request import Found, parse_request
from analyzer.kubectl.tables.printer import TableOptions, qualified_name, tables
from analyzer.masking.masker import Masker
from analyzer.masking.objects import with_masked_settings
from analyzer.masking.results import masked
from analyzer.mcp.pages import page_of
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.snapshot import Snapshot
from analyzer.model.times import parse_moment
from analyzer.render.document import Document
from analyzer.render.terminal import Terminal
from analyzer.render.text import render_text

Answer = list[str]
"""A page, then any remarks on it."""
_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_TEMPLATES = ("jsonpath=", "custom-columns=")
_WIDE = Terminal(160)


class Tools:
    def __init__(self, snapshot: Snapshot, config: Config) -> None:
        self._snapshot = snapshot
        self._without_secrets = with_masked_settings(snapshot)
        self._config = config

    def all(self) -> list[Callable[..., Answer]]:
        return [self.diagnose, self.why, self.get, self.describe, self.search_logs, self.timeline, self.whatif]

    def diagnose(self, namespace: str = "", page: int = 1) -> Answer:
        """Start here. The incidents with their causes and evidence, the other findings, and what was not collected."""
        result = api.report(self._snapshot, self._config, namespaces=_listed(namespace))
        return self._rendered(report_view(result, self._snapshot, False), page)

    def why(self, kind: str, name: str = "", namespace: str = "", page: int = 1) -> Answer:
        """Why an object fails, a pod is pending, or an HPA has its replica count. Without a name, all that fail."""
        snapshot, names, namespaces = self._snapshot, _listed(name), _listed(namespace)
        match resolve_kind(snapshot, kind).kind:
            case "Pod":
                view = why_pod_view(api.why_pod(snapshot, names, namespaces=namespaces, config=self._config), False)
            case "HorizontalPodAutoscaler":
                view = why_hpa_view(api.why_hpa(snapshot, names, namespaces=namespaces), False)
            case _:
                view = why_view(api.why(snapshot, kind, names, namespaces=namespaces, config=self._config), False)
        return self._rendered(view, page)

    def get(
        self, kind: str, name: str = "", namespace: str = "", output: str = "", selector: str = "", page: int = 1
    ) -> Answer:
        """As `kubectl get`, in all namespaces unless one is named.

        output is empty for a table, or wide, name, yaml, json, jsonpath=TEMPLATE or custom-columns=SPEC.
        """
        if output not in ("", "wide", "name", "yaml", "json") and not output.startswith(_TEMPLATES):
            raise KubesnapError("output must be wide, name, yaml, json, jsonpath=TEMPLATE or custom-columns=SPEC")
        snapshot, (found, notes) = self._without_secrets, self._find(kind, name, namespace, selector)
        pieces: Iterable[str]
        if output == "name":
            pieces = (f"{qualified_name(obj)}\n" for obj in found.objects)
        elif output in ("", "wide"):
            options = TableOptions(wide=bool(output), with_namespace=not namespace, with_kind=len(found.kinds) > 1)
            pieces = tables(snapshot, found.objects, options)
        else:
            as_list = not name or len(found.objects) > 1
            pieces = formats.parse_format(output, True)(formats.Listing(snapshot, found.objects, as_list))
        return self._answer(pieces, page, notes, is_json=output == "json")

    def describe(self, kind: str, name: str = "", namespace: str = "", selector: str = "", page: int = 1) -> Answer:
        """As `kubectl describe`, with events, in all namespaces unless one is named."""
        snapshot, (found, notes) = self._without_secrets, self._find(kind, name, namespace, selector)
        notes += remarks.node_warnings(snapshot, found.objects)
        notes += describers.gap_warnings(snapshot, found.objects, True)
        return self._answer(describers.descriptions(snapshot, found, True), page, notes)

    def search_logs(
        self,
        pattern: str = "",
        target: str = "",
        namespace: str = "",
        container: str = "",
        since: str = "",
        until: str = "",
        context: int = 0,
        tail: int | None = None,
        page: int = 1,
    ) -> Answer:
        """The lines that match a regular expression, in any case, in every log of pods and nodes. Empty matches all.

        target is a pod, or KIND/NAME such as deployment/web or node/worker-1. since and until are times, or ages such
        as 30m; with either, the logs are merged by time. context adds lines around each match. tail counts per log.
        """
        snapshot, expression = self._snapshot, compiled(pattern, ignore_case=True)
        request = LogRequest(
            target=target or None, namespace=namespace or None, container=container or None, all_pods=True
        )
        options = LogOptions(
            pattern=expression,
            since=parse_moment(since or None, "since", snapshot.now),
            until=parse_moment(until or None, "until", snapshot.now),
            context=min(max(context, 0), 1000),
            tail=None if tail is None else min(max(tail, 0), 10**6),
        )
        search = Search(snapshot, request)
        logs = search.logs()
        lines = LogOutput(snapshot, logs, options)
        text, *notes = self._answer(codecs.iterdecode(lines.pieces(bool(since or until)), "utf-8", "replace"), page)
        # A match inside a mask would let a secret be guessed, a letter at a time.
        if not any(expression.search(line.partition("] ")[2]) or expression.search(line) for line in text.splitlines()):
            text, notes = str(search.nothing_found(len(logs))), notes if page > 1 else []
        return [text, *notes, *self.masked([*lines.warnings(), *search.unread()])]

    def timeline(
        self, since: str = "", until: str = "", namespace: str = "", target: str = "", page: int = 1
    ) -> Answer:
        """Warnings, and the rollouts and other changes around them, in time order.

        since and until are times, or ages such as 2h. target is NAME or KIND/NAME.
        """
        result = api.timeline(
            self._snapshot,
            since=parse_moment(since or None, "since", self._snapshot.now),
            until=parse_moment(until or None, "until", self._snapshot.now),
            namespaces=_listed(namespace),
            objects=_listed(target),
        )
        shown = Shown(everything=False, every_change=bool(since or until or target), full=True)
        return self._rendered(timeline_view(result, False, shown), page)

    def whatif(
        self,
        manifests: str = "",
        drain: list[str] | None = None,
        scale: dict[str, int] | None = None,
        hpa_max: bool = False,
        add_nodes: dict[str, int] | None = None,
        upgrade: str = "",
        namespace: str = "",
        page: int = 1,
    ) -> Answer:
        """Simulate a change, and answer yes, no or cannot tell. Nothing is changed.

        manifests is YAML text to apply. drain names nodes or label selectors. scale maps KIND/NAME to replicas.
        add_nodes maps a node to a number of copies. upgrade is a version of Kubernetes, such as 1.35.
        """
        with TemporaryDirectory() as folder:
            file = Path(folder, "manifests.yaml")
            file.write_text(manifests, encoding="utf-8")
            result = api.whatif(
                self._snapshot,
                apply=[file] if manifests else [],
                drain=drain or (),
                scale=scale,
                hpa_max=hpa_max,
                add_nodes=add_nodes,
                upgrade=upgrade or None,
                namespaces=_listed(namespace),
                config=self._config,
            )
        return [text.replace(str(file), file.name) for text in self._rendered(whatif_view(result, False), page)]

    def masked(self, texts: Sequence[str]) -> list[str]:
        return masked(list(texts), self._snapshot)

    def _find(self, kind: str, name: str, namespace: str, selector: str) -> tuple[Found, list[str]]:
        """kubectl finds no name across namespaces, but an assistant may not know where an object is."""
        snapshot = self._without_secrets
        if name and not namespace:
            objects = snapshot.of_kind(resolve_kind(snapshot, kind)).values()
            places = [obj.namespace for obj in objects if obj.name == name]
            if len(places) > 1:
                raise KubesnapError(f"name one of the namespaces that have a {kind} {name}: {', '.join(places)}")
            namespace = next(filter(None, places), "default")
        request = parse_request([kind, *_listed(name)], namespace or None, selector, False)
        found = request.find(snapshot)
        notes = list(coverage_warnings(snapshot, found.kinds, request.namespace))
        if found.errors:
            raise NotFoundError("; ".join(found.errors))
        if not found.objects:
            notes.insert(0, request.nothing_found(snapshot, found.kinds))
        if request.is_unanswered(snapshot, found):
            raise NotFoundError(" ".join(notes))
        return found, notes

    def _rendered(self, view: Document, page: int) -> Answer:
        """A result is masked already."""
        text, has_more = page_of([render_text(view, _WIDE)], page)
        return [text, *_more(page, has_more)]

    def _answer(self, pieces: Iterable[str], page: int, notes: Sequence[str] = (), is_json: bool = False) -> Answer:
        text, has_more = page_of(pieces, page)
        masker = Masker([text], [self._snapshot])
        text = _JSON_STRING.sub(partial(_masked_string, masker), text) if is_json else masker.mask(text)
        return [text, *_more(page, has_more), *self.masked(notes)]


def _masked_string(masker: Masker, written: re.Match[str]) -> str:
    """One string at a time, so that no mask swallows a quotation mark."""
    try:
        return json.dumps(masker.mask(json.loads(written[0])), ensure_ascii=False)
    except ValueError:  # its middle was left out
        return masker.mask(written[0])


def _listed(word: str) -> list[str]:
    return [word] if word else []


def _more(page: int, has_more: bool) -> list[str]:
    return [f"This is page {page}, and there is more: ask again with page={page + 1}."] if has_more else []

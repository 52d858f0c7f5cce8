"""The arguments of `describe` and `get`, and the objects that they name."""

from collections.abc import Sequence

from analyzer.analysis.lookup import not_found
from analyzer.model.base import Object, Value
from analyzer.model.errors import KubesnapError
from analyzer.model.kinds import KINDS, parse_kind
from analyzer.model.selector import Selector, parse_selector
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing


class Found(Value, frozen=True):
    objects: list[Object]
    errors: list[str]
    by_prefix: bool = False


class Request(Value, frozen=True):
    targets: list[tuple[str, str | None]]
    """Each kind with a name, or with None for all of the kind."""
    namespace: str | None
    """None for all namespaces."""
    selector: Selector
    allows_prefix: bool

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(kind for kind, _ in self.targets))

    @property
    def names(self) -> list[str]:
        return [name for _, name in self.targets if name is not None]

    def find(self, snapshot: Snapshot) -> Found:
        objects: list[Object] = []
        errors = []
        for kind, name in self.targets:
            listed = [
                obj
                for obj in snapshot.objects.get(kind, {}).values()
                if (name is None or obj.name.startswith(name)) and self._has(obj)
            ]
            exact = [obj for obj in listed if name in (None, obj.name)]
            if listed and not exact and self.allows_prefix:
                return Found(listed, [], by_prefix=True)
            objects += exact
            if name is not None and not exact:
                errors.append(f"Error from server (NotFound): {not_found(snapshot, kind, name, self.namespace)}")
        return Found(objects, errors)

    def nothing_found(self, snapshot: Snapshot) -> str:
        """kubectl's words, and then where there would be something."""
        namespaced = [kind for kind in self.kinds if KINDS[kind].namespaced]
        if self.namespace is None or not namespaced:
            return "No resources found"
        objects = (obj for kind in namespaced for obj in snapshot.objects.get(kind, {}).values())
        others = sorted({obj.namespace for obj in objects if self.selector.matches(obj.labels)} - {self.namespace})
        hint = f"\nThere are some in {listing(others, 10)}: use -n, or -A for all." if others else ""
        return f"No resources found in {self.namespace} namespace.{hint}"

    def _has(self, obj: Object) -> bool:
        in_namespace = self.namespace in (None, obj.namespace) or not KINDS[obj.kind].namespaced
        return in_namespace and self.selector.matches(obj.labels)


def parse_request(
    arguments: Sequence[str], allowed: tuple[str, ...], namespace: str | None, selector: str, allows_prefix: bool
) -> Request:
    """`TYPE[,TYPE] [NAME...]` or `TYPE/NAME...`."""
    targets: list[tuple[str, str | None]] = []
    if any("/" in argument for argument in arguments):
        for argument in arguments:
            word, _, name = argument.partition("/")
            if not name:
                raise KubesnapError("give either TYPE NAME... or TYPE/NAME...; the snapshot goes after -f")
            targets.append((parse_kind(word, allowed).kind, name))
    else:
        kinds = dict.fromkeys(parse_kind(word, allowed).kind for word in arguments[0].split(","))
        names: Sequence[str | None] = arguments[1:] or [None]
        targets = [(kind, name) for kind in kinds for name in names]
    if selector and targets[0][1] is not None:
        raise KubesnapError("name cannot be provided when a selector is specified")
    is_one_name = len(arguments) == 2 and len(targets) == 1
    return Request(targets, namespace, parse_selector(selector), allows_prefix and is_one_name)

"""From a manifest's fields to the object that analyses read."""

from typing import Any

import msgspec
from msgspec import structs

from analyzer.features.whatif.manifests.documents import Document
from analyzer.loading.decoding.decoder import Decoder
from analyzer.loading.decoding.problem_log import ProblemLog
from analyzer.loading.kinds.common import Context, Pool
from analyzer.loading.kinds.workload import PodTemplate
from analyzer.loading.parsing.pieces import Chunk
from analyzer.masking.known import digests_of_secret
from analyzer.masking.text import without_credentials
from analyzer.model.base import NOT_STORED, Object, Ref
from analyzer.model.errors import KubesnapError
from analyzer.model.fields import Fields
from analyzer.model.manifest import Manifest, pod_template
from analyzer.model.record import Record
from analyzer.model.workload import Workload
from analyzer.store.blocks import Blocks
from analyzer.store.records import Syntax

_SET_BY_THE_SERVER = ("uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "managedFields")


class UnreadableError(KubesnapError):
    def __init__(self, file: str, line: int, ref: Ref, reason: str) -> None:
        self.reason = without_credentials(reason.removesuffix("; skipped").removesuffix("; it is left out"))
        super().__init__(f"{file}:{line}: {ref}: {self.reason}")


class Models:
    def __init__(self) -> None:
        self._pool, self._blocks = Pool(), Blocks()

    def object(self, document: Document, ref: Ref, manifest: dict[str, Any]) -> Object:
        """The API server ignores a manifest's status, and so does this."""
        metadata = {key: value for key, value in manifest["metadata"].items() if key not in _SET_BY_THE_SERVER}
        json = msgspec.json.encode(_without_nulls(manifest | {"metadata": metadata, "status": None}))
        log = ProblemLog(document.file)
        decoder = Decoder(Context(self._pool, document.file), log, None, self._blocks)
        decoder.read(Chunk(json, document.line, Syntax.JSON), json)
        for obj in (*decoder.objects, *decoder.records):
            return structs.replace(obj.moved_to(ref.namespace), location=NOT_STORED)
        reasons = (": ".join(filter(None, (problem.field, problem.message))) for problem in log.problems)
        raise UnreadableError(document.file, document.line, ref, next(reasons, "it cannot be read"))


def with_fields(obj: Object, fields: Fields) -> Manifest:
    """The manifest of a workload or a pod, with the template that these fields hold."""
    fields = Fields(_without_nulls(fields.value))
    context = Context(Pool(), obj.file)
    context.line = obj.line
    try:
        pod = msgspec.convert(pod_template(fields).value, PodTemplate).to_model(obj.ref, context)
    except msgspec.ValidationError as error:
        raise UnreadableError(obj.file, obj.line, obj.ref, f"its pod template: {error}") from None
    if pod is None:
        raise UnreadableError(obj.file, obj.line, obj.ref, "it has no pod template")
    if isinstance(obj, Workload):
        return Manifest(structs.replace(obj, template=pod), fields)
    return Manifest(structs.replace(pod, owner=None), fields)


def invalid_object(document: Document, ref: Ref) -> Record:
    """Has only what names the object, and what masking must know of a Secret."""
    written = document.source.value
    return Record(
        namespace=ref.namespace,
        name=ref.name,
        uid="",
        resource_version="",
        labels={},
        owner=None,
        created=None,
        deleted=None,
        file=document.file,
        line=document.line,
        location=NOT_STORED,
        pasted=None,
        api_version=written["apiVersion"],
        record_kind=ref.kind,
        secrets=tuple(sorted(digests_of_secret(written))) if ref.kind == "Secret" else (),
    )


def _without_nulls(value: Any) -> Any:
    """A template prints an unset value as null, and the API server takes that as absent."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value if each is not None] if isinstance(value, list) else value

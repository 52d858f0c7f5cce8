"""Leave out of a large object the part that loading never reads. The store keeps all of it for whoever asks."""

from analyzer.loading.parsing.pieces import Chunk
from analyzer.store.records import Syntax

LARGE_BYTES = 8 * 1024
# The kind, the key of its bulk, and the line that follows the bulk, since Kubernetes' tools sort keys.
_BULK = (
    (b"ConfigMap", b"data:", b"kind: ConfigMap"),
    (b"CustomResourceDefinition", b"spec:", b"status:"),
    (b"APIRequestCount", b"  currentHour:", b"  requestCount:"),
)


def without_bulk(chunk: Chunk) -> Chunk:
    """The chunk itself, unless it is one large object of these kinds, in block YAML with sorted keys."""
    text = chunk.text
    if len(text) < LARGE_BYTES or chunk.syntax is Syntax.JSON:
        return chunk
    line_start = b"\n"
    if chunk.syntax is Syntax.YAML_ITEM:
        line_start += text[: text.find(b"-")] + b"  "
    kind_line = text.rfind(line_start + b"kind: ")
    for kind, first_line, next_line in _BULK:
        if text.startswith(line_start + b"kind: " + kind + b"\n", kind_line):
            start, end = text.find(line_start + first_line + b"\n"), text.rfind(line_start + next_line)
            # Where damage has joined two objects, the metadata of one would be among what is left out.
            if 0 <= start < end and text.find(line_start + b"metadata:", start, end) < 0:
                return Chunk(text[:start] + text[end:], chunk.line, chunk.syntax)
    return chunk

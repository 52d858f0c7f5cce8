"""`kubesnap redact`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from analyzer.cli import console, progress
from analyzer.cli.options import Paths
from analyzer.cli.output_files import check_replaceable, check_writable
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.loading.own_output import OwnOutput
from analyzer.model.errors import KubesnapError
from analyzer.model.words import counted, listing
from analyzer.render.cells import visible

if TYPE_CHECKING:
    from analyzer.redaction.copy import RedactedCopy


def redact(
    source: SnapshotOptions,
    output_file: Annotated[
        str, typer.Option("--output-file", metavar="FILE", help="The copy: .yaml, .json, .json.gz, .tar.gz or .zip.")
    ],
    paths: Paths = None,
    anonymize: Annotated[
        bool, typer.Option("--anonymize", help="Also replace names, label values, images, hosts and addresses.")
    ] = False,
    mapping_file: Annotated[
        str | None,
        typer.Option(
            "--mapping-file",
            metavar="FILE",
            help="The file for the real names; extended if it exists. [default: the copy's name + .mapping]",
        ),
    ] = None,
) -> None:
    """Write a redacted copy of a snapshot, for sharing.

    It has no env values, arguments, Secret or ConfigMap data, logs, or fields that kubesnap does not know.

    \b
    Examples:
      kubesnap redact dump.yaml --output-file redacted.yaml
      kubesnap redact bundle.tar.gz --output-file redacted.json.gz --anonymize
    """
    from analyzer.kubectl.serialization import collected_fields
    from analyzer.kubectl.yaml_writer import to_yaml, yaml_string
    from analyzer.loading.inputs import NothingUsableError
    from analyzer.redaction import files
    from analyzer.redaction.copy import RedactedCopy, Writer

    inputs = source.inputs(paths)
    if mapping_file and not anonymize:
        raise KubesnapError("--mapping-file needs --anonymize")
    if output_file == "-":
        raise KubesnapError("--output-file: name a file; the copy is not written to standard output")
    output, mapping = Path(output_file), Path(mapping_file or f"{output_file}.mapping")
    for path in (output, mapping) if anonymize else (output,):
        check_writable(str(path), inputs, ())
    if mapping.resolve() == output.resolve():
        raise KubesnapError(f"{mapping}: the mapping and the copy must be two files")
    files.check_name(output)
    check_replaceable(output_file, OwnOutput.COPY)
    earlier = files.read_mapping(mapping) if anonymize else None

    snapshot = source.load_anything(inputs)
    if not (snapshot.objects or snapshot.records):
        raise NothingUsableError(snapshot)
    is_in_input_folder = any(output.resolve().is_relative_to(Path(each.path).resolve()) for each in inputs)
    if snapshot.is_redacted and is_in_input_folder and output.exists():
        # Only loading tells whether a copy in the folder is read, or left out for its original.
        raise KubesnapError(f"{output}: is an input, and input is never changed")
    with files.private_file(output) as file:
        copy = RedactedCopy(snapshot, collected_fields, earlier)
        as_yaml, as_json = Writer(lambda item: to_yaml([item]), yaml_string), Writer(_as_json, _as_json)
        items = copy.items(as_yaml if files.is_yaml(output.name) else as_json)
        files.write_copy(file, output.name, progress.counted(items, "Writing", copy.object_count))
        if copy.pseudonyms:
            files.write_mapping(mapping, copy.pseudonyms.originals)
    console.write(f"{line}\n" for line in _summary(copy, output, mapping))
    source.finish(snapshot)


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _summary(copy: "RedactedCopy", output: Path, mapping: Path) -> Iterator[str]:
    yield f"Wrote {output}: {counted(copy.object_count, 'object')}."
    yield "Removed:" if copy.removed else "There was nothing to remove."
    for what, count in sorted(copy.removed.items(), key=lambda entry: entry[0] == "other fields"):
        yield f"  {what}: {count:,}"
    if kinds := copy.emptied_kinds:
        yield f"  all but the metadata and conditions of: {visible(listing(kinds, 6))}"
    yield f"Messages keep only ordinary words, names and amounts. {copy.masked_messages:,} had words masked."
    if copy.pseudonyms:
        yield f"Replaced names, label values, images, hosts and addresses. Do not send {mapping}: it has the real ones."
        yield "Kinds, reasons, condition types, versions, and keys under Kubernetes' own domains are as they were."
    else:
        yield "Names, labels, images and addresses are as they were; --anonymize replaces them."

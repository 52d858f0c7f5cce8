"""Visit the files of one input: read those that matter, and sort them into bundles and loose files."""

import re
from functools import partial

from msgspec import structs

from analyzer.loading import limits, own_output
from analyzer.loading.archives.streams import DamagedError, Stream
from analyzer.loading.archives.walker import Place
from analyzer.loading.bundles import paths
from analyzer.loading.bundles.file_group import FileGroup, InputContents, SideFile
from analyzer.loading.bundles.layouts import pattern
from analyzer.loading.bundles.log_paths import LogPath, by_key, is_log, log_paths, why_unreadable
from analyzer.loading.bundles.roles import Role, is_any_side_file, role_in_bundle, role_outside_bundles
from analyzer.loading.bundles.roots import Roots
from analyzer.loading.decoding.contents import ANY, CUT_IN_A_LOG, Contents, Gap
from analyzer.loading.decoding.files import FileReader, FileRequest
from analyzer.loading.decoding.problem_log import UNREADABLE
from analyzer.loading.parsing.scan import AGE_HEADERS
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import Problem, ProblemCode, Severity
from analyzer.model.log import DiskFile, LogFile, is_node_log
from analyzer.store import encoding
from analyzer.store.log_files import LogWriter
from analyzer.store.log_times import starts_like_a_node_log

OTHER_FILES = "other files"
_RECORDING = re.compile(r"(?:^|(?<=/))(?:cluster|namespaces)/.*\.patch$")
_TYPICAL_FILE_BYTES = 8 * 1024
_HEAD_BYTES = 64
_SIDE_FILE_BYTES = 16 * limits.MIB
_VELERO_SIDE_FILE = "velero-backup.json"


class Collector:
    def __init__(self, label: str, reader: FileReader) -> None:
        self._label = label
        self._reader = reader
        self._roots = Roots()
        self._files: list[Contents] = []
        self._damage: list[Contents] = []
        self._logs: list[tuple[LogPath, LogFile]] = []
        self._log_files: list[LogFile] = []
        self._unread_logs: dict[str, str] = {}
        self._side_files: dict[str, SideFile] = {}
        self._recordings: set[str] = set()
        self._passed_over = 0
        self._last_role: tuple[str, Role] | None = None

    def notice(self, path: str) -> None:
        self._roots.notice(path)
        if path.endswith(".patch") and (recording := _RECORDING.search(path)):
            self._recordings.add(path[: recording.start()])
        elif path.endswith((".yaml", ".json")):
            self._reader.workers.expect(_TYPICAL_FILE_BYTES)

    def wants(self, place: Place, on_disk: DiskFile | None) -> bool:
        role = self._role(place.path)
        if role.may_hold_objects or role.is_side_file:
            return True
        logs = log_paths(place.path)
        if role.layout is None and all(log.is_guess for log in logs):
            self._passed_over += 1
        if reason := why_unreadable(place.path):
            self._unread_logs[place.label] = reason
        if not is_log(place.path):
            return False
        if on_disk:
            self._add_log(place, LogFile(label=place.label, on_disk=on_disk, is_framed=_is_framed(place)))
        elif self._reader.log_tails_only and not (logs or is_node_log(place.path)):
            self._add_log(place, LogFile(label=place.label, is_tail=True))  # no analysis reads it
        else:
            return True
        return False

    def read(self, place: Place, stream: Stream) -> None:
        role = self._role(place.path)
        if role.is_side_file:
            self._side_files[place.path] = SideFile(place.label, stream.peek(_SIDE_FILE_BYTES))
        if not place.path and is_node_log(place.label) and starts_like_a_node_log(stream.peek(_HEAD_BYTES)):
            self._read_log(place, stream)
        elif role.may_hold_objects:
            self._read_objects(place, stream, role)
        elif not role.is_side_file and is_log(place.path):  # and not an archive that was named like one
            self._read_log(place, stream)

    def unreadable(self, place: Place, cause: str, member: Place | None = None) -> None:
        problem = Problem(severity=Severity.ERROR, file=place.label, message=cause)
        is_in_log = member is not None and is_log(member.path) and not self._role(member.path).may_hold_objects
        gap = CUT_IN_A_LOG if is_in_log else Gap(ANY, ANY, UNREADABLE)
        contents = Contents(place.path, place.label, problems=(problem,), gaps=(gap,))
        role = self._role(place.path)
        if (
            role.holds_other_kinds
            or (is_log(place.path) and not role.may_hold_objects)
            or paths.is_about_secrets(place.path)
        ):
            contents = contents.with_damage_as_warnings(role.kind)
        self._damage.append(contents)

    def link(self, place: Place) -> None:
        role = self._role(place.path)
        hides_objects = _may_lead_to_objects(place.path, role)
        if not (hides_objects or role.may_be_a_dump or role.is_side_file):
            return
        code = ProblemCode.LINK_SKIPPED if hides_objects else None
        problem = Problem(
            severity=Severity.WARNING, file=place.label, message="is a link, and was not followed", code=code
        )
        kind = role.kind or paths.kind_of_path(place.path) or ANY
        gaps = (Gap(kind, role.namespace, "a link was not followed"),) if hides_objects else ()
        self._damage.append(Contents(place.path, place.label, problems=(problem,), gaps=gaps))

    def _role(self, path: str) -> Role:
        if self._last_role is None or self._last_role[0] != path:
            root = self._roots.root_of(path)
            if root is None:
                self._last_role = path, role_outside_bundles(path)
            else:
                self._last_role = path, role_in_bundle(self._roots.layouts[root], path[len(root) :])
        return self._last_role[1]

    def _read_objects(self, place: Place, stream: Stream, role: Role) -> None:
        is_data, is_empty = paths.DATA_FILE.search(place.path) is not None, not stream.peek(1)
        head = stream.peek(_HEAD_BYTES)
        is_zeroed = len(head) > 1 and not any(head)
        is_encrypted = head.startswith(AGE_HEADERS) and not paths.ARCHIVE.search(place.path)
        if place.path and (is_empty or is_encrypted) and not (role.holds_typed_kinds or is_data):
            self._passed_over += 1
            return
        if place.path and role.may_be_a_dump and _is_our_report_or_mapping(stream):
            self._passed_over += 1
            return
        is_optional = role.holds_other_kinds or paths.is_about_secrets(place.path)
        kind, name = role.kind, place.path or place.label
        if kind is None and not role.holds_other_kinds:
            kind = paths.kind_of_path(name) or paths.other_kind_of_word(name.rpartition("/")[2])
        # Next to a dump, an empty `nodes.json` or `dump.yaml` is a failed command, and `package.json` is just a file.
        expected = not place.path or role.holds_typed_kinds or (is_data and (kind is not None or is_empty or is_zeroed))
        if is_optional and is_empty:
            return
        if is_optional and (kind == "Secret" or not role.holds_other_kinds):
            kind, expected = "Secret", False  # people often encrypt or blank out these files
        undo = role.layout.undo if role.layout else None
        warns_if_foreign = is_data and not role.is_side_file and not is_optional
        request = FileRequest(place=place, kind=kind, expected=expected, undo=undo)
        may_be_stray = not (role.holds_typed_kinds or is_zeroed or paths.hints_at_objects(name))
        self._reader.read(request, stream, partial(self._add_file, place, warns_if_foreign, may_be_stray))

    def _add_file(self, place: Place, warns_if_foreign: bool, may_be_stray: bool, contents: Contents | None) -> None:
        if contents is None:
            problem = Problem(
                severity=Severity.WARNING, file=place.label, message="holds no Kubernetes objects; skipped"
            )
            problems = (problem,) if warns_if_foreign else ()
            contents = Contents(place.path, place.label, problems=problems, skipped=((OTHER_FILES, 1),))
        elif may_be_stray and not (contents.objects or contents.records or contents.lists):
            # Its error stands, but nothing says that it held part of a kind that other files have.
            contents = structs.replace(contents, gaps=tuple(gap for gap in contents.gaps if gap.reason != UNREADABLE))
        self._files.append(contents)

    def _read_log(self, place: Place, stream: Stream) -> None:
        # The tail of a file with several containers would lack all but the last, and that of a journal its fault.
        is_framed, damage = _is_framed(place), ""
        tail_only = self._reader.log_tails_only and not (is_framed or is_node_log(place.label))
        writer = LogWriter(self._reader.blocks, place.label, tail_only)
        try:
            for chunk in encoding.log_as_utf_8(stream.peek(encoding.HEAD_BYTES), stream):
                writer.write(chunk)
        except DamagedError as error:
            damage = str(error)
        self._add_log(place, writer.finish(is_framed, damage))

    def _add_log(self, place: Place, file: LogFile) -> None:
        self._logs += [(log, file) for log in log_paths(place.path)]
        self._log_files.append(file)

    def finish(self) -> InputContents:
        """Call once, when every file has been visited."""
        self._reader.workers.wait()
        bundles = {
            root: FileGroup(f"{self._label}/{root}".rstrip("/"), self._roots.layouts[root], root)
            for root in self._roots.outermost()
        }
        loose = FileGroup(self._label)
        self._share_out_side_files(bundles)
        self._share_out_files(bundles, loose)
        self._share_out_damage(bundles, loose)
        groups = [*bundles.values(), loose] if loose.files else list(bundles.values())
        self._logs.sort(key=lambda found: found[1].label)
        named = list(by_key(found for found in self._logs if not found[0].is_guess))
        guessed = list(by_key(found for found in self._logs if found[0].is_guess))
        return InputContents(groups, named, guessed, self._log_files, self._unread_logs)

    def _share_out_side_files(self, bundles: dict[str, FileGroup]) -> None:
        for path, side_file in self._side_files.items():
            if (root := self._roots.root_of(path)) is not None:
                bundles[root].side_files[path[len(root) :]] = side_file
            for bundle in bundles.values():  # Velero keeps its description beside the archive
                if path.endswith(_VELERO_SIDE_FILE) and bundle.root.startswith(path.rpartition("/")[0]):
                    bundle.side_files[_VELERO_SIDE_FILE] = side_file

    def _share_out_files(self, bundles: dict[str, FileGroup], loose: FileGroup) -> None:
        # Lists come first: of two equal copies of an object the first is kept, and a list's is the more complete.
        for contents in sorted(self._files, key=lambda contents: (not contents.lists, contents.path)):
            root = self._roots.root_of(contents.path)
            if root is None:
                if not (bundles and is_any_side_file(contents.path)):
                    loose.files.append(contents)
                    _note_empty_list(loose, contents, "")
                continue
            role = role_in_bundle(self._roots.layouts[root], contents.path[len(root) :])
            if role.holds_typed_kinds:
                _add_typed_kinds(bundles[root], contents, role)
            elif role.holds_other_kinds:
                _add_other_kinds(bundles[root], contents, role)
            elif role.may_be_a_dump and (contents.objects or contents.records or paths.is_named_as_dump(contents.path)):
                loose.files.append(contents)
        if self._passed_over and not bundles:
            loose.files.append(Contents("", self._label, skipped=((OTHER_FILES, self._passed_over),)))
        for root in bundles.keys() & self._recordings:
            message = "the changes that were recorded in .patch files are not applied: objects are as first seen"
            problem = Problem(severity=Severity.WARNING, file=bundles[root].label, message=message)
            bundles[root].files.append(Contents(root, bundles[root].label, problems=(problem,)))

    def _share_out_damage(self, bundles: dict[str, FileGroup], loose: FileGroup) -> None:
        for contents in self._damage:
            inside = f"{contents.path}/" if contents.path else ""
            hit = [bundle for root, bundle in bundles.items() if root.startswith(inside) or inside.startswith(root)]
            for group in hit or [loose]:
                group.files.append(contents)


def _is_framed(place: Place) -> bool:
    return any(log.is_framed for log in log_paths(place.path))


def _is_our_report_or_mapping(stream: Stream) -> bool:
    """The patches of `rightsize` would pass for objects, and a report called `nodes.json` for a damaged list."""
    return own_output.own_output_of(stream.peek(own_output.HEAD_BYTES)) in own_output.NO_SNAPSHOTS


def _may_lead_to_objects(link: str, role: Role) -> bool:
    if role.holds_typed_kinds:
        return True
    if (
        role.is_side_file
        or role.holds_other_kinds
        or paths.holds_no_objects(link)
        or paths.holds_no_objects(f"{link}/")
    ):
        return False
    if paths.may_be_a_folder(link):
        return True
    is_named_as_data = paths.DATA_FILE.search(link) or paths.ARCHIVE.search(link) or paths.hints_at_objects(link)
    return role.may_be_a_dump and bool(is_named_as_data)


def _add_typed_kinds(bundle: FileGroup, contents: Contents, role: Role) -> None:
    assert bundle.layout is not None
    below, is_whole = contents.path[len(bundle.root) :], bundle.layout.has_only_whole_lists
    if bundle.layout.samples and pattern(bundle.layout.samples).fullmatch(below):
        bundle.sampled.add(contents.path)
    elif role.kind and contents.gaps:
        gaps = tuple(Gap(gap.kind, gap.namespace or role.namespace, gap.reason) for gap in contents.gaps)
        contents = structs.replace(contents, gaps=gaps)
    elif role.kind and (is_whole or not (contents.holds_other_kinds or "metrics.k8s.io" in below)):
        bundle.namespaces_listed.add((role.kind, role.namespace))
    bundle.files.append(contents)


def _add_other_kinds(bundle: FileGroup, contents: Contents, role: Role) -> None:
    """A typed object here is a collector's copy or by-product, and is not counted."""
    if role.layout and role.layout.has_only_whole_lists and not (contents.gaps or contents.problems):
        resource = contents.path.rpartition("/")[2].rpartition(".")[0]
        bundle.whole_lists.add((role.kind or resource, role.namespace))
    if role.kind is None and not contents.records:
        # Not every such file is about objects, so only an object that is named in a problem is worth a word.
        problems = tuple(problem for problem in contents.problems if problem.object)
        contents = structs.replace(contents, problems=problems)
    _note_empty_list(bundle, contents, role.namespace)
    kept = Contents(contents.path, contents.label, records=contents.records, problems=contents.problems)
    gaps = tuple(gap for gap in contents.gaps if gap.kind in BUILT_IN_KINDS)
    bundle.files.append(structs.replace(kept.with_damage_as_warnings(None), gaps=gaps))


def _note_empty_list(group: FileGroup, contents: Contents, namespace: str) -> None:
    """A list does not say of which namespace it is, so it counts only where its path does."""
    kind = contents.empty_list_of
    if kind and BUILT_IN_KINDS[kind].namespaced == bool(namespace):
        group.whole_lists.add((kind, namespace))

"""Bounds on what an input may cost, far above real use. docs/inputs.md lists them."""

MIB = 2**20

UNPACKED_BASE = 1024 * MIB
UNPACKED_RATIO = 200
"""An input may unpack to the base plus this many times its own size. Dumps compress 20 to 100 times."""
MEMBERS = 1_000_000
MEMBERS_BASE, MEMBER_BYTES = 100_000, 32
"""Past the base, each member must be paid for with this many bytes of input. Empty ones pack into about ten."""
ARCHIVE_DEPTH = 4
OBJECT_BYTES = 16 * MIB
"""etcd stores no object above 1.5 MiB."""
PASTED_BYTES = 64 * MIB
"""Of one file of descriptions and tables, which is read in one piece."""
NESTING = 100
VALUES = 1_000_000
"""In one object, with its aliases expanded."""
STRAY_LINES = 100_000
STRAY_VALUES = 1_000
"""Entries of one file that are no Kubernetes objects at all."""

REPEATS_BASE, REPEAT_BYTES = 20_000, 32
"""Objects that come again under the same name. Past the base, each must be paid for with this many bytes of input."""
NULS = 16 * MIB
"""In a row."""

SCRAPS, SCRAP_BYTES = 10_000, 36
"""Entries of one file that are too short to have both a kind and a name, and lists with no kind and no items."""

TOO_LARGE = f"an object is larger than the limit of {OBJECT_BYTES // MIB} MiB"
TOO_DEEP = f"nested deeper than the limit of {NESTING} levels"

"""The terms in which kept.yaml says what stays of an object."""

from enum import Enum, auto
from typing import NamedTuple


class Leaf(Enum):
    """What a value is, and so what becomes of it."""

    PLAIN = auto()
    """A number, flag, time, quantity, version or one of the API's own words. Anything else there is removed."""
    NAME = auto()
    """A name, label value, path or address."""
    IMAGE = auto()
    """Kept without a password."""
    KEY = auto()
    """The key of a label or taint, or the name of a resource."""
    PORT = auto()
    """A port's number or name."""
    UID = auto()
    URL_PATH = auto()
    """Kept without its query, a password, and what looks like a token."""
    REASON = auto()
    """Mostly one word, but some controllers write a message there."""
    MESSAGE = auto()
    SETTING = auto()
    """An env value or an argument. A placeholder stands for it."""
    DATA = auto()
    """A value of a ConfigMap or Secret. It is emptied."""
    NOISE = auto()
    """Removed like any field that is not listed, but it is no secret, and messages may repeat it."""


class Entries(NamedTuple):
    """A mapping whose keys are the user's."""

    key: Leaf
    value: Leaf


class Encoded(NamedTuple):
    """JSON in a string."""

    shape: "Shape"


Shape = Leaf | Entries | Encoded | dict[str, "Shape"]
"""A list has the shape of its items."""

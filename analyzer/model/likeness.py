"""Names that are alike: they differ by a slip, or share a telling word."""

import re
from difflib import SequenceMatcher

NEARLY = 0.85
_IN_ANY_DRIVER = {"", "com", "io", "k8s", "org", "kube", "kubernetes", "csi", "driver", "provisioner"}
_IN_ANY_DRIVER |= {"container", "network", "node", "pod", "storage", "volume"}


def similarity(one: str, other: str) -> float:
    """From 0 to 1. A name with a word added, as in `cart-v2`, is nearly the name."""
    one, other = (text.lower().replace("_", "-") for text in (one, other))
    if not one or not other:
        return 0
    if one.startswith(f"{other}-") or other.startswith(f"{one}-"):
        return NEARLY
    matcher = SequenceMatcher(None, one, other)
    return matcher.ratio() if matcher.quick_ratio() >= NEARLY else 0


def driver_words(text: str) -> set[str]:
    """The words of a driver's name, or of a message about one, that may also be in the name of its pods."""
    return set(re.split(r"\W+", text.lower())) - _IN_ANY_DRIVER

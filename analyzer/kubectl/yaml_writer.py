"""Block YAML in kubectl's style, without its folding of long lines.

PyYAML's dumper takes 3 ms a pod, which is eight minutes for the largest cluster. This takes a tenth of that.
"""

import json
import re
from functools import lru_cache
from typing import Any

# What any YAML 1.1 or 1.2 parser might read as something other than text.
_TYPED = re.compile(
    r"(?i)|~|null|true|false|yes|no|on|off|y|n|=|<<|[-+]?\.?(?:inf|nan)|[-+]?0[xob][0-9a-f_]+"
    r"|[-+]?(?:\d[\d_:]*+\.?|\.(?=[\d_]))[\d_]*+(?:e[-+]?\d+)?|\d{4}-\d\d?-\d\d?(?:[t ].*)?"
)
_NEEDS_QUOTES = re.compile(r"""^[][{}#,&*!|>'"%@` ]|^(?:[-?:](?: |$)|---|\.\.\.)|:(?: |$)| #| $""")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def to_yaml(value: Any) -> str:
    lines: list[str] = []
    _write(value, "", "", lines)
    return "\n".join(lines) + "\n"


def _write(value: Any, head: str, indent: str, lines: list[str]) -> None:
    """`head` starts the first line, and `indent` any other."""
    if value and type(value) is dict:
        for key in sorted(value):
            child, label = value[key], f"{head}{yaml_string(key)}:"
            if type(child) is str and "\n" not in child:  # most lines, so they are spared a call
                lines.append(f"{label} {yaml_string(child)}")
            elif child and type(child) in (dict, list):
                lines.append(label)
                deeper = indent + "  " if type(child) is dict else indent
                _write(child, deeper, deeper, lines)
            else:
                _write(child, label + " ", indent + "  ", lines)
            head = indent
    elif value and type(value) is list:
        for child in value:
            _write(child, head + "- ", indent + "  ", lines)
            head = indent
    elif type(value) is not str:
        lines.append(head + _other(value))
    elif "\n" in value and _is_literal(value):
        lines.append(head + ("|" if value.endswith("\n") else "|-"))
        lines += [indent + line if line else "" for line in value.removesuffix("\n").split("\n")]
    else:
        lines.append(head + yaml_string(value))


def _is_literal(text: str) -> bool:
    odd_ends = text[0].isspace() or text.endswith(("\n\n", " ")) or " \n" in text
    return not odd_ends and not _UNPRINTABLE.search(text)


@lru_cache(maxsize=8192)
def yaml_string(text: str) -> str:
    if "\n" in text or _UNPRINTABLE.search(text) or _TYPED.fullmatch(text):
        return _UNPRINTABLE.sub(lambda odd: f"\\u{ord(odd[0]):04x}", json.dumps(text, ensure_ascii=False))
    return "'" + text.replace("'", "''") + "'" if _NEEDS_QUOTES.search(text) else text


def _other(value: Any) -> str:
    if type(value) in (int, bool):
        return str(value).lower()
    text = json.dumps(value)
    # YAML 1.1 needs the dot to see a float.
    return text.replace("e", ".0e") if type(value) is float and "." not in text else text

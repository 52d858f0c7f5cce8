"""Tell a credential in a text by its shape, and by its place."""

import re
from collections.abc import Iterator
from functools import cache

from analyzer.masking.names import names_a_secret
from analyzer.masking.randomness import is_wordlike, random_spans
from analyzer.masking.vocabulary import ordinary_words

Span = tuple[int, int]

_ASSIGNED = r"""\\?["']?\s{0,3}(?:=>|:=|[=:])\s{0,3}"""
_ARGUMENT = r"""("[^"]{0,200}"|'[^']{0,200}'|[^\s"']\S*)"""
_NOT_A_WORD = r"(?-i:(?![a-z]+\b))"
_NOT_A_PORT = r"""(?!(?:\d+\w?|(?-i:[A-Z_]+)|undefined|null|none)\\?"|[$%{<])([^\s"\\]{1,200})\\?\""""
_NAMED_AS_A_SECRET = r"[\w.-]{0,80}(?:password|passwd|secret|token|salt|[._]key)"
# Each is tried only on a text that has the word before it. Its one group is the credential.
_SHAPES = (
    # URLs, images and DSNs. A password may hold any character, but a port and a path are none.
    ("://", r"://[^\s/:]{0,100}:(?!(?:\d+|https?|metrics)/)([^\s\"]{1,200})@"),
    ("://", r"://([\w.~%-]{20,200})@"),
    # Go cuts a URL at a # or a / in its password, and takes the start of that for a port.
    ("invalid port", rf"://[^\s/:]{{1,100}}:{_NOT_A_PORT}: invalid port"),
    ("invalid port", rf"invalid port \\?\":{_NOT_A_PORT} after host"),
    ("@", r"(?<![\w/.-])(?!mailto|serviceaccount)[\w.-]{1,100}+:([^\s/:@\"']{3,200})@(?!sha\d+:)\w"),
    ("@", r"\w:([^\s]{1,200})@(?:tcp|unix)\("),
    ("jdbc:", r"jdbc:oracle:\w+:\w+/(\S{1,200})@"),
    ("=", r"[?&](?:key|code)=([^\s\"'&]+)"),
    ("hooks", r"(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]+)"),
    ("/bot", r"/bot(\d+:[\w-]+)"),
    # Headers
    ("bearer", r"\bbearer\s(?!authentication|authorization)([\w.+/=~-]{8,})"),
    ("authorization", rf"authorization{_ASSIGNED}[\\\"'\[]{{0,3}}[a-z][\w-]{{2,20}} ({_NOT_A_WORD}[\w.+/=~:-]+)"),
    ("cookie", rf"\bcookie{_ASSIGNED}[\\\"'\[]{{0,3}}([\w.-]+=[^\s\";]+(?:; ?[\w.-]+=[^\s\";]+)*)"),
    # Command lines and statements
    (" -p", rf"\b(?:mysql\w*|mariadb)\b.{{0,200}}? (?-i:-p){_ARGUMENT}"),
    (" -p", rf"\b(?:mongo\w*|sshpass|login|sqlcmd|cqlsh|rabbitmqadmin)\b.{{0,200}}? -p ?{_ARGUMENT}"),
    (" -a", rf"\b(?:redis|valkey)-cli\b.{{0,200}}? -a {_ARGUMENT}"),
    (" -w", rf"\bldap\w+\b.{{0,200}}? (?-i:-w) ?{_ARGUMENT}"),
    ("-u", r"\s(?:-u ?|--user[ =])[\"']?[^\s:\"']{1,100}:(?!\d{1,6}\b)([^\s\"']+)"),
    ("identified", rf"\bidentified (?:with \w+ )?by {_ARGUMENT}"),
    ("auth", r"(?-i:\bAUTH) (?:(?:default|PLAIN|LOGIN) )?(?!failed|<)([^\s\"',]+)"),
    ("auth", r"""["'](?:auth|hello)\\?["'], ?(?:\\?"?args\\?"?: ?\[ ?)(\\?["'][^\]]{1,300}?) ?\]"""),
    ("auth", r"""\[ ?\\?["']auth\\?["'], ?(\\?["'][^\]]{1,300}?) ?\]"""),
    ("define", rf"""\bdefine\( ?["']{_NAMED_AS_A_SECRET}["'], ?["']([^"']{{1,200}})"""),
    ("</name>", rf"<name>{_NAMED_AS_A_SECRET}</name>\s{{0,80}}<value>([^<]{{1,200}})"),
    # What says itself that it is one
    ("eyj", r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)"),
    ("", r"\b((?-i:A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|hv[sb]\.[\w-]{20,}|SG\.[\w.-]{20,}))"),
    ("", r"\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|[sr]k_test_|whsec_|npm_|dckr_pat_)[\w-]{10,})"),
    ("sk-", r"(?<![\w-])(sk-[\w-]{32,})"),
    ("$", r"(\$(?:2[abxy]|apr1|argon2\w{0,2}|[156])\$[^\s\"']{16,})"),
    ("private key", r"PRIVATE KEY(?: BLOCK)?-----((?s:.+?))(?:-----END|$)"),
)
_HINT = re.compile(r"pass|pw|secret|token|cred|auth|key|cookie|dsn|hmac|jwt|licen|otp|pin|psk|sa[ls]|seed|sig|pepper")
_NAME = re.compile(r"(?<![\w.-])[\w.-]{2,80}+")
# What may follow the name of a secret, where the value is one whatever it looks like.
_VALUE = re.compile(
    r"""(?:\\?["'])?(?:,\s?|\s+)\\?["']?value\\?["']?:\s?\\?["']?([^\s"'\\,}]+)"""  # in a list of env variables
    rf"""|{_ASSIGNED}\[?(?:"((?:[^"\\]|\\.)+)|\\"((?:[^"\\]|\\[^"])+)|b?'((?:[^'\\]|\\.)+))"""
    r"""|=([^;"'=]{1,200});(?=\w[\w ]*=)"""  # in a connection string
    r"""|(?:=|\s=\s|\s?=>\s?)(?![=>]|\\["'])([^\s"'&;]*[^\s"'&;,])"""
    r"""|(?:\s[^<>]{0,80})?>([^<>]{1,200})</""",
    re.IGNORECASE,
)
_VALUE_OF_FLAG = re.compile(rf"""(?:\s+|\\?["'],\s?)(?!\\?["']?-){_ARGUMENT}""")
_VALUE_AFTER_COLON = re.compile(r"""\\?["']?\s?:\s{0,3}\[?(?!\\["'])([^\s"']*[^\s"',])""")
_NEXT_WORD = re.compile(r"""\s+(?:(?:is|was|to|of)\s+)?(?P<quote>\\?["'`])?([^\s"'`\\]*[^\s"'`\\.,;:)])""")
# In Kubernetes' own messages, these words come before a name.
_COMES_BEFORE_NAMES = ("auth", "credential", "credentials", "token", "signature")
_KUBERNETES_NAME = re.compile(r"[a-z0-9./-]+|[A-Z0-9_]+")
_NO_VALUE = re.compile(
    r"bearer|basic|map\[.*|\*+|\$\{?\(?\w+\)?\}?|<\w+>|<set|\(?(?:true|false|null|nil|none|yes|no)[.)}\]]*",
    re.IGNORECASE,
)
_BEFORE_AN_ID = re.compile(
    r"(?:sha\d*|digest|checksum\S*|commit|revision|hash|containerd?|cri-o|docker|sandbox(?:es)?)\W{1,5}$"
    r"|\w/[\w.-]+:[\w.-]*$"  # an image's tag
)
_IN_HOST_NAME = re.compile(r"[a-z0-9-]*(?:\.[a-z0-9-]+){2}")


def credential_spans(text: str) -> Iterator[Span]:
    """They may overlap."""
    lower = text.lower()
    for hint, pattern in _patterns():
        if hint in lower:
            yield from (match.span(1) for match in pattern.finditer(text))
    if _HINT.search(lower):
        for name in _NAME.finditer(text):
            if names_a_secret(name[0]) and (span := _value_after(name)):
                yield span
    yield from (span for span in random_spans(text) if not _is_an_id(text, span))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [(hint, re.compile(shape, re.IGNORECASE)) for hint, shape in _SHAPES]


def _value_after(name: re.Match[str]) -> Span | None:
    """The less sure the place, the more the value must look like a credential."""
    text, word = name.string, name[0].lower()
    sure = _VALUE.match(text, name.end())
    if word.startswith("-"):
        sure = sure or _VALUE_OF_FLAG.match(text, name.end())
    after_colon = _VALUE_AFTER_COLON.match(text, name.end())
    match = sure or after_colon or _NEXT_WORD.match(text, name.end())
    if match is None:
        return None
    span = match.span(match.lastindex or 0)
    value = text[span[0] : span[1]]
    if _NO_VALUE.fullmatch(value) or (value.startswith("/") and is_wordlike(value)):
        return None
    if word in ("secrets", "keys") and not sure:
        return None
    if word in ("secret", "key") and not name[0].isupper():
        is_a_name = bool(_KUBERNETES_NAME.fullmatch(value))
        if sure or after_colon:
            is_credential = not is_wordlike(value) or (word == "secret" and not is_a_name and not _is_ordinary(value))
        else:
            is_credential = not is_wordlike(value) and not is_a_name
    elif sure:
        is_credential = True
    elif after_colon:
        is_credential = not is_wordlike(value) if word in _COMES_BEFORE_NAMES else not _is_ordinary(value)
    elif match["quote"] and word.endswith(("password", "passphrase")):
        is_credential = True
    else:
        is_credential = not is_wordlike(value) and "=" not in value
    return span if is_credential else None


def _is_ordinary(value: str) -> bool:
    """As the start of an error's reason is."""
    return value.lower().strip(".:;()") in ordinary_words()


def _is_an_id(text: str, span: Span) -> bool:
    start, end = span
    word = text[start:end]
    if not word.islower():
        return False
    return bool(_BEFORE_AN_ID.search(text, max(0, start - 40), start) or _IN_HOST_NAME.match(text, end))

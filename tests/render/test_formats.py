import json
import re

import jsonschema
import pytest
from junitparser import Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt
from rich.cells import cell_len

from tests.render import hostile
from tests.support import HEALTHY, INCIDENT, dump, kubesnap, node, npm_file, write

COMMANDS = [
    ("report",), ("check",), ("capacity", "--by", "pool,workload", "-L", "pool"), ("utilization",), ("timeline",),
    ("why", "pod"), ("why", "hpa"), ("whatif", "--drain", "kubernetes.io/hostname"), ("diff", "--before", HEALTHY),
]  # fmt: skip
every_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])


@every_command
@pytest.mark.parametrize("format_", ["text", "markdown", "html", "json"])
def test_no_secret_and_no_control_character_gets_out(command, format_):
    outcome = kubesnap(*command, "-f", dump(*hostile.items()), "-o", format_)
    assert outcome.code in (0, 1)
    assert hostile.SECRET not in outcome.out + outcome.err
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|^::error", outcome.out + outcome.err, re.MULTILINE)


@every_command
def test_hostile_text_stays_text_in_markdown(command):
    text = kubesnap(*command, "-f", dump(*hostile.items()), "-o", "markdown").out
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert not {token.type for token in (*tokens, *inline)} & {"html_block", "html_inline", "link_open", "image"}
    assert [token.tag for token in tokens if token.type == "heading_open"].count("h1") == 1
    assert not any("@team" in token.content for token in inline if token.type == "text")


@every_command
@pytest.mark.parametrize("width", [50, 80, 120])
def test_text_fits_the_terminal(command, width):
    wide = dump(*hostile.items(), node("\u6771\u4eac" * 40))
    for path in (INCIDENT, wide):
        assert max(map(cell_len, kubesnap(*command, "-f", path, COLUMNS=str(width)).out.splitlines())) <= width


def test_markdown_fits_a_comment_and_says_what_it_cut():
    text = kubesnap("capacity", dump(*(node(f"node-{n:0200}") for n in range(400))), "-o", "markdown").out
    assert len(text) < 65_536
    assert re.search(r"\*\d+ more rows are left out", text)


@pytest.fixture(params=["incident", "hostile"])
def checked(request):
    write("kubesnap.yaml", "version: 1\nignore: [{rule: pdb-blocks-drain, reason: known}]")
    return (
        write("my dump.yaml", INCIDENT.read_bytes())
        if request.param == "incident"
        else dump(*hostile.items(), name="my dump.yaml")
    )


def test_sarif(checked):
    log = kubesnap("check", checked, "-o", "sarif").json
    schema = json.loads(npm_file("@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json").read_bytes())
    jsonschema.validate(log, schema)
    result = next(each for each in log["runs"][0]["results"] if each["ruleId"] == "node-not-ready")
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "my%20dump.yaml"
    assert checked.read_text().split("\n")[place["region"]["startLine"]] == "  kind: Node"


def test_junit(checked):
    (suite,) = JUnitXml.fromstring(kubesnap("check", checked, "-o", "junit").data)
    findings = kubesnap("check", checked, "-o", "json").json
    failed = {case.classname for case in suite if case.result and isinstance(case.result[0], Failure)}
    skipped = {case.classname for case in suite if case.result and isinstance(case.result[0], Skipped)}
    assert failed == {each["rule"] for each in findings["findings"] if each["severity"] == "error"}
    assert skipped >= {each["rule"] for each in findings["not_evaluated"]}
    assert (suite.tests, suite.skipped) == (len(list(suite)), len(skipped))


def test_github_annotations(checked):
    lines = kubesnap("check", checked, "-o", "github").out.splitlines()
    command = re.compile(r"::(error|warning|notice) (?:(?:file|line|title)=[^:,]*,?)+::.+")
    assert all(map(command.fullmatch, lines))
    assert any(re.match(r"::error file=my dump.yaml,line=\d+,title=node-not-ready%3A node", line) for line in lines)

"""`mcp`, through the official client."""

import asyncio
import json
import sys

import pytest
from mcp import Client, StdioServerParameters

import analyzer
from analyzer.checks.config import DEFAULT_CONFIG
from analyzer.mcp.pages import PAGE_CHARACTERS
from analyzer.mcp.tools import Tools
from analyzer.model.errors import KubesnapError
from tests.loading import forms
from tests.support import ROOT, as_list, as_yaml, container, event, kubesnap, node, obj, pod, write

SECRETS = {
    "env": "hunter2",
    "plain-named env": "Zq8vT3xLw9Kp",
    "argument": "opensesame",
    "url": "pgSecr3tPw",
    "file": "c0nfigPassw0rd",
    "custom": "tops3cret",
    "applied": "oldPassw0rd",
    "secret": "s3cr3tFromSecret",
}


def call(path, *requests):
    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "analyzer", "mcp", str(path)])
        ) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*each) for each in requests]

    return asyncio.run(session())


def test_a_ticket_through_the_official_client():
    expected = [
        (("diagnose", {}), "deployment data/cache has a liveness probe"),
        (("why", {"kind": "deployment", "name": "referrals-svc"}), "data/cache"),
        (("why", {"kind": "pod", "name": "cache"}), "liveness"),
        (("get", {"kind": "service", "name": "cache", "output": "jsonpath={.spec.clusterIP}"}), "10.100.0.30"),
        (("describe", {"kind": "deployment", "name": "cache", "namespace": "data"}), "tcp-socket :6380"),
        (("search_logs", {"pattern": "econnrefused", "namespace": "health"}), "ECONNREFUSED 10.100.0.30:6379"),
        (("timeline", {"since": "1h"}), "Unhealthy"),
        (("whatif", {"scale": {"deployment/pager": 5000}, "namespace": "health"}), "It does not fit"),
    ]
    wrong = ("get", {"kind": "pods", "output": "jsonpath-file=/etc/hostname"})
    tools, (*answers, refusal) = call(ROOT / "fixtures/bundle.tar.gz", *(request for request, _ in expected), wrong)
    assert {tool.name for tool in tools} == {request[0] for request, _ in expected}
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    for answer, (request, words) in zip(answers, expected, strict=True):
        assert not answer.is_error, answer.content
        assert words in answer.content[0].text, request
    assert refusal.is_error
    assert "output must be" in refusal.content[0].text


def tools_on(*items, **files):
    path = write("bundle.tar", forms.tar({"dump.yaml": as_yaml(as_list([node(), *items])), **files}))
    return Tools(analyzer.load(path, whole_logs=True), DEFAULT_CONFIG)


@pytest.fixture
def with_secrets():
    env = {
        "DB_PASSWORD": SECRETS["env"],
        "SALT": SECRETS["plain-named env"],
        "URL": f"postgres://app:{SECRETS['url']}@db/x",
        "WORKERS": "4",
    }
    app = container(
        env=[{"name": name, "value": value} for name, value in env.items()],
        args=["--port=80", "--token", SECRETS["argument"]],
    )
    applied = {
        "kubectl.kubernetes.io/last-applied-configuration": json.dumps(
            {"env": [{"name": "P", "value": SECRETS["applied"]}]}
        )
    }
    return tools_on(
        pod("web", spec={"containers": [app]}, metadata={"annotations": applied}),
        obj("v1", "ConfigMap", "web", "shop", data={"app.ini": f"[db]\npassword = {SECRETS['file']}\nport = 5432\n"}),
        obj("acme.example/v1", "Ledger", "web", "shop", spec={"auth": {"password": SECRETS["custom"]}}),
        obj("v1", "Secret", "web", "shop", stringData={"key": SECRETS["secret"]}),
        event("e", "web", message=f"login with {SECRETS['secret']} failed"),
        **{"logs/shop/web/app.log": f"tried {SECRETS['secret']} and {SECRETS['plain-named env']}\n"},
    )


def test_no_answer_shows_a_secret(with_secrets):
    answers = [*with_secrets.search_logs(), *with_secrets.timeline(), *with_secrets.diagnose()]
    for kind in ("pods", "configmaps", "ledgers", "secrets", "events"):
        answers += with_secrets.describe(kind)
        for output in ("", "yaml", "json", "jsonpath={..value} {..args[2]} {..password}"):
            answers += with_secrets.get(kind, output=output)
    text = "".join(answers)
    assert [place for place, secret in SECRETS.items() if secret in text] == []
    assert all(kept in text for kept in ("port = 5432", "--port=80", "tried *** and ***"))
    assert (
        json.loads(with_secrets.get("pod", "web", output="json")[0])["spec"]["containers"][0]["env"][3]["value"] == "4"
    )


def test_a_search_does_not_confirm_a_guess(with_secrets):
    assert with_secrets.search_logs(SECRETS["secret"][:8]) == with_secrets.search_logs("wrong guess")


def test_a_long_answer_comes_in_pages():
    lines = [f"line {number}" for number in range(3000)]
    tools = tools_on(pod("web"), **{"logs/shop/web/app.log": "\n".join(lines)})
    pages = [tools.search_logs(page=number) for number in range(1, 5)]
    assert all(len(page[0]) <= PAGE_CHARACTERS for page in pages)
    assert [len(page) for page in pages] == [2, 2, 2, 1]
    assert "page=2" in pages[0][1]
    assert "".join(page[0] for page in pages).splitlines() == [f"[shop/web/app] {line}" for line in lines]
    with pytest.raises(KubesnapError, match="no page 5"):
        tools.search_logs(page=5)


def test_manifests_are_text_and_never_a_path():
    tools = tools_on(pod("web"))
    assert "shop/big" in tools.whatif(manifests=as_yaml(pod("big", node="", cpu="64")))[0]
    with pytest.raises(KubesnapError, match="not a Kubernetes object"):
        tools.whatif(manifests=str(ROOT / "fixtures/change.yaml"))


def test_what_was_not_collected_is_an_error_and_not_an_empty_list():
    with pytest.raises(KubesnapError, match="not collected"):
        tools_on(pod("web")).get("networkpolicies", output="json")


def test_without_the_extra(monkeypatch):
    monkeypatch.setattr("analyzer.cli.commands.mcp.find_spec", lambda name: None)
    outcome = kubesnap("mcp", "dump.yaml")
    assert (outcome.code, "kubesnap[mcp]" in outcome.err) == (2, True)

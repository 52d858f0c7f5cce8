"""kubectl's text, as it arrives in a mail or a chat."""

import quopri
import re
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import analyzer
from analyzer.loading import limits
from scripts.inprocess import kubesnap
from tests.support import MI, ROOT, dump, node, pod, write

MAIL = (ROOT / "tests/loading/mail.txt").read_text()
CHECKOUT = "checkout-5c9d7f6b84-x2k9p"
OUTPUTS = re.findall(r"(?ms)^\$ kubectl.*?\n\n", MAIL)
TABLE, DESCRIPTION, LOG = OUTPUTS
NODE = """Name:               worker-2
Roles:              <none>
Labels:             kubernetes.io/hostname=worker-2
CreationTimestamp:  Tue, 01 Dec 2026 08:00:00 +0000
Taints:             <none>
Conditions:
  Type    Status  LastHeartbeatTime                 LastTransitionTime                Reason         Message
  ----    ------  -----------------                 ------------------                ------         -------
  Ready   True    Mon, 14 Dec 2026 09:15:00 +0000   Tue, 01 Dec 2026 08:00:00 +0000   KubeletReady   kubelet is posting ready status
Capacity:
  cpu:     2
  memory:  4Gi
  pods:    110
Allocatable:
  cpu:             2
  memory:          4Gi
  nvidia.com/gpu:  2
  pods:            110
System Info:
  Kubelet Version:  v1.30.2
Non-terminated Pods:  (9 in total)
  Namespace  Name                       CPU Requests  CPU Limits  Memory Requests  Memory Limits  AGE
  ---------  ----                       ------------  ----------  ---------------  -------------  ---
  shop       cart-6f7d9c8b54-mq2wx      500m (25%)    0 (0%)      1Gi (25%)        2Gi (50%)      12d
  ...
Allocated resources:
  (Total limits may be over 100 percent, i.e., overcommitted.)
  Resource        Requests     Limits
  --------        --------     ------
  cpu             1900m (95%)  3 (150%)
  memory          3Gi (75%)    5Gi (125%)
  nvidia.com/gpu  1            1
Events:           <none>
"""
# As kubectl 1.7 printed it: with tabs, and with other columns.
OLD_POD = """Name:\t\tweb-1
Namespace:\tshop
Node:\t\tn1/10.0.0.1
Start Time:\tMon, 02 Oct 2017 10:00:00 +0000
Labels:\t\tapp=web
Status:\t\tPending
Controllers:\tReplicaSet/web-123
Containers:
  web:
    Image:\t\tweb:nope
    State:\t\tWaiting
      Reason:\t\tImagePullBackOff
    Ready:\t\tFalse
    Restart Count:\t0
    Requests:
      cpu:\t100m
    Environment Variables:\t<none>
Conditions:
  Type\t\tStatus
  Ready \tFalse
Tolerations:\t<none>
Events:
  FirstSeen\tLastSeen\tCount\tFrom\t\tSubObjectPath\t\tType\t\tReason\tMessage
  ---------\t--------\t-----\t----\t\t-------------\t\t--------\t------\t-------
  9m\t\t1m\t\t6\tkubelet, n1\tspec.containers{web}\tWarning\t\tFailed\tFailed to pull image "web:nope": manifest unknown
"""


def read(*texts, **options):
    return analyzer.load(*(write(f"{number}.txt", text) for number, text in enumerate(texts)), **options)


def causes(snapshot):
    return [(each.cause.code, each.cause.name) for each in analyzer.check(snapshot).incidents]


def fenced(opening="```\n", closing="```\n"):
    return "".join(f"Here is more:\n{opening}{each.strip()}\n{closing}" for each in OUTPUTS) + "Thanks\n"


FORMS = {
    "plain": MAIL,
    "crlf": MAIL.replace("\n", "\r\n"),
    "utf-16": MAIL.replace("\n", "\r\n").encode("utf-16"),
    "quoted": "See below.\n\nOn Monday they wrote:\n" + indent(MAIL, "> ", lambda line: True),
    "quoted twice": indent(MAIL, ">> ") + "\nPlease have a look.\n",
    "quoted with gaps": indent(MAIL, "> > ", lambda line: True),
    "indented": "Look:\n\n" + "".join(f"And this:\n\n{indent(each, '    ')}" for each in OUTPUTS),
    "fenced": fenced("```console\n"),
    "fenced in a chat": fenced("```").replace("\n```\n", "```\n"),
    "jira": fenced("{code:bash}\n", "{code}\n"),
    "no-break spaces": MAIL.replace("  ", "\xa0 "),
    "every line doubled": MAIL.replace("\n", "\n\n"),
    "a host in the prompt": MAIL.replace("$ kubectl", "[root@bastion ~]# oc"),
    "powershell": MAIL.replace("$ kubectl", r"PS C:\Users\ops> kubectl.exe"),
    "an alias": MAIL.replace("$ kubectl", "ops@jump:~/work$ k"),
    "no prompt": MAIL.replace("$ kubectl", "kubectl"),
    "commands in sentences": "".join(
        re.sub(r"\$ (.*)\n", r"The output of `\1`:\n```\n", each) + "```\n" for each in OUTPUTS
    ),
    "a saved mail": b"From: a@example.com\nMIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n"
    b"Content-Transfer-Encoding: quoted-printable\n\n" + quopri.encodestring(MAIL.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same(form):
    snapshot = read(FORMS[form])
    assert not snapshot.problems
    assert [each.path for each in snapshot.pods] == [
        "shop/cart-6f7d9c8b54-mq2wx",
        f"shop/{CHECKOUT}",
        "shop/search-7b8c6d5f94-tl4vn",
    ]
    assert snapshot.pods[1].demand.requested == {"cpu": 250, "memory": 256 * MI}
    assert [each.occurrences for each in snapshot.events] == [1, 4, 61]
    assert causes(snapshot) == [("credentials-rejected", "checkout"), ("unexplained", "search")]
    log = analyzer.read_log(snapshot, CHECKOUT, namespace="shop", previous=True)
    assert list(filter(None, log)) == LOG.strip().splitlines()[1:]


def test_files_complete_each_other():
    assert causes(read(LOG, DESCRIPTION, TABLE)) == causes(read(MAIL))


def test_the_time_follows_from_dates_and_ages():
    assert read(MAIL).captured_at.isoformat() == "2026-12-14T09:16:11+00:00"  # the start, and 14 minutes
    assert read(DESCRIPTION.partition("Events:")[0]).captured_at is None


def test_ages_without_any_date_are_shown_as_ages():
    events = "LAST SEEN   TYPE      REASON    OBJECT    MESSAGE\n5m          Warning   BackOff   pod/web   it failed\n"
    outcome = kubesnap("timeline", write("events.txt", events))
    assert "5m ago" in outcome.out
    assert "capture time unknown" in outcome.out
    assert not re.search("1899|1900|1970", outcome.out)


def test_what_a_row_does_not_show_is_unknown():
    report = analyzer.report(
        read(TABLE, "NAME   STATUS   ROLES    AGE   VERSION\nn1     Ready    <none>   5d    v1.30.2\n")
    )
    assert report.on_missing_nodes.resources["cpu"].requests is None
    assert (report.nodes[0].pods, report.nodes[0].resources["cpu"].requests) == (None, None)
    assert [each.cause.code for each in report.incidents] == ["unexplained", "unexplained"]
    assert {each.rule for each in report.findings} == {"pod-crash-looping", "pod-unschedulable", "input-partial"}
    assert set(report.snapshot.coverage.values()) == {"partial", "absent"}


def test_a_nodes_totals_are_the_printed_ones_though_pods_are_left_out():
    (account,) = analyzer.report(read(NODE)).nodes
    figures = {name: (each.requests, each.limits) for name, each in account.resources.items()}
    assert figures == {"cpu": (1900, 3000), "memory": (3072 * MI, 5120 * MI), "pods": (9, 9), "nvidia.com/gpu": (1, 1)}
    assert not account.lower_bound


def test_a_row_takes_its_size_and_its_node_from_the_nodes_table():
    cart = read(TABLE, NODE).pods[0]
    assert (cart.node_name, cart.ready, cart.demand.requested["cpu"]) == ("worker-2", True, 500)


def test_the_totals_of_kubectl_1_10():
    old = NODE.partition("  Resource ")[0] + "  CPU Requests  CPU Limits  Memory Requests  Memory Limits\n"
    (account,) = analyzer.report(read(old + "  1900m (95%)   3 (150%)    3Gi (75%)        5Gi (125%)\n")).nodes
    assert (account.resources["cpu"].requests, account.resources["nvidia.com/gpu"].requests) == (1900, None)


def test_a_pod_from_kubectl_1_7():
    snapshot = read(OLD_POD)
    assert causes(snapshot) == [("image-not-found", "web-123")]
    assert (snapshot.pods[0].demand.requested, snapshot.events[0].count) == ({"cpu": 100}, 6)


def test_events_explain_a_row():
    events = """$ kubectl get events -n shop
LAST SEEN   TYPE      REASON             OBJECT                        MESSAGE
2m          Warning   FailedScheduling   pod/search-7b8c6d5f94-tl4vn   0/3 nodes are available: 3 Insufficient
memory.
"""
    assert ("insufficient-resources", "search") in causes(read(TABLE + events))


def test_rows_that_grep_has_left_and_spaces_that_have_run_together():
    rows = "".join(TABLE.splitlines(keepends=True)[2:])
    for text in (rows, re.sub(" +", " ", TABLE)):
        assert [each.statuses[0].restarts for each in read(text).pods[:2]] == [0, 7]


def test_top_gives_usage():
    top = """NAME       CPU(cores)   CPU%   MEMORY(bytes)   MEMORY%
worker-2   1950m        97%    1024Mi          25%

NAME                        CPU(cores)   MEMORY(bytes)
checkout-5c9d7f6b84-x2k9p   3m           500Mi
"""
    assert {"node-usage-high", "pod-near-memory-limit"} <= {
        each.rule for each in analyzer.check(read(MAIL, NODE, top)).findings
    }


def test_a_custom_resource():
    text = """Name:         shop-tls
Namespace:    shop
API Version:  cert-manager.io/v1
Kind:         Certificate
Metadata:
  Creation Timestamp:  2026-12-01T10:00:00Z
Status:
  Conditions:
    Message:               Issuing certificate as Secret does not exist
    Status:                True
    Type:                  Issuing
    Message:               The certificate request has failed: rate limited
    Reason:                Failed
    Status:                False
    Type:                  Ready
Events:                    <none>
"""
    (incident,) = analyzer.check(read(text)).incidents
    assert (incident.cause.kind, "rate limited" in incident.cause.message) == ("Certificate", True)


@pytest.mark.parametrize(
    ("part", "said"),
    [
        (
            "NAME   CLASS   HOSTS   AGE\nweb    nginx   a.b     5d\n",
            "a table that kubesnap cannot read (NAME CLASS HOSTS AGE)",
        ),
        ("$ kubectl describe cm x\nName:  x\nNamespace:  shop\n\nData\n====\n", "it describes the ConfigMap x"),
        ("$ kubectl logs deploy/gone\nhello\n", "does not show which pod"),
        (
            '$ kubectl logs web\nError from server (NotFound): pods "web" not found\n',
            "kubectl reported: Error from server",
        ),
        (re.sub("(?m)^ +", "", DESCRIPTION), "has lost its indentation"),
        (DESCRIPTION.partition("    Limits:")[0], "only part of the description"),
        ("```\nAllocated resources:\n  cpu  1 (50%)  0 (0%)\n```\n", "without the name of its object"),
    ],
)
def test_a_part_that_cannot_be_read_is_named(part, said):
    (problem,) = read(f"{TABLE}{part}").problems
    assert said in problem.message
    assert (problem.file, problem.line in (7, 8)) == ("0.txt", True)


def test_a_description_that_is_cut_short_has_unknown_requests():
    (cut,) = read(DESCRIPTION.partition("    Limits:")[0]).pods
    assert cut.demand.requests["cpu"].masked


def test_yaml_in_the_same_mail_is_read_whole():
    quoted = indent(dump(node("worker-2")).read_text(), "> ")
    snapshot = read(f"{MAIL}\n{quoted}")
    assert ([each.pasted for each in snapshot.nodes], len(snapshot.pods)) == ([None], 3)


def test_a_dump_wins_over_text_and_gains_its_log():
    whole = dump(node(), pod(CHECKOUT, cpu="2"), pod("dns", namespace="kube-system"))
    snapshot = analyzer.load(whole, write("mail.txt", DESCRIPTION + LOG))
    assert snapshot.objects["Pod"][f"shop/{CHECKOUT}"].demand.requested["cpu"] == 2000
    assert snapshot.has_all("Pod")
    assert len(list(analyzer.read_log(snapshot, CHECKOUT, namespace="shop", previous=True))) == 2


def test_text_inside_an_object_is_not_read():
    notes = {"annotations": {"notes": f"\n{MAIL}"}}
    assert not analyzer.load(dump(pod(metadata=notes))).has_pasted


@pytest.mark.parametrize(
    "command", [["get", "nodes,pods", "-A", "-o", "yaml", "-f"], ["redact", "--output-file", "copy.yaml"]]
)
def test_a_copy_is_still_marked_as_pasted(command):
    outcome = kubesnap(*command, write("mail.txt", MAIL + NODE))
    copy = analyzer.load(write("got.yaml", outcome.data) if command[0] == "get" else "copy.yaml")
    assert all(each.pasted for each in copy.pods)
    assert (copy.coverage["Node"].partial, analyzer.report(copy).nodes[0].pods) == (True, 9)


def test_a_redacted_copy_does_not_hold_the_text():
    kubesnap("redact", write("mail.txt", MAIL), "--output-file", "copy.yaml")
    assert "orders-db" not in (ROOT.cwd() / "copy.yaml").read_text()


def test_describe_prints_the_text_as_it_was_pasted():
    outcome = kubesnap("describe", "pod", CHECKOUT, "-n", "shop", "-f", write("mail.txt", FORMS["quoted"]))
    assert outcome.out == DESCRIPTION.partition("\n")[2].rstrip() + "\n"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (["whatif", "--drain", "worker-2", "--assume-complete", "pods,nodes", "-f"], 3),
        (["reach", f"shop/pod/{CHECKOUT}", f"shop/pod/{CHECKOUT}", "--port", "80", "-f"], 3),
        (["diff", "mail.txt"], 2),
        (["rightsize"], 2),
    ],
)
def test_what_needs_whole_objects_says_so(command, code):
    outcome = kubesnap(*command, write("mail.txt", MAIL + NODE))
    assert (outcome.code, "pasted text" in outcome.err) == (code, True)


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PASTED_BYTES", 1000)
    assert "larger than the limit" in kubesnap("report", write("mail.txt", MAIL)).err


@settings(max_examples=150)
@given(st.data())
def test_no_edit_of_the_text_ends_in_a_traceback(data):
    lines = (MAIL + NODE + OLD_POD).splitlines(keepends=True)
    for _ in range(data.draw(st.integers(1, 6))):
        at, cut = data.draw(st.integers(0, len(lines) - 1)), data.draw(st.integers(0, 40))
        lines[at] = data.draw(
            st.sampled_from(["", lines[at][:cut] + "\n", lines[at][cut:], lines[at].replace("0", "x")])
        )
    assert kubesnap("report", write("mail.txt", "".join(lines)), "-o", "html").code in (0, 2)


def findings_in(text):
    result = analyzer.check(analyzer.load(write("mail.txt", text)))
    return [(each.rule, each.severity) for each in result.findings if each.rule != "input-partial"]


@pytest.mark.parametrize(
    ("workload", "endpoints", "severities"),
    [("web", "<none>", ["warning"]), ("other", "<none>", ["info"]), ("web", "10.1.0.4:80", [])],
)
def test_a_row_of_a_service_is_judged_by_its_endpoints(workload, endpoints, severities):
    text = f"""$ kubectl get pods
NAME   READY   STATUS   RESTARTS   AGE
{workload}-7d9f8b6c5d-x2k4p 1/1 Running 0 41m
$ kubectl get svc
NAME   TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)   AGE
web    ClusterIP   10.96.0.20   <none>        80/TCP    41m
$ kubectl get endpoints
NAME   ENDPOINTS     AGE
web    {endpoints:13} 41m
"""
    assert findings_in(text) == [("service-without-endpoints", each) for each in severities]


@pytest.mark.parametrize(("age", "found"), [("2h", [("claim-not-bound", "warning")]), ("5s", [])])
def test_a_row_of_a_claim_that_stays_pending(age, found):
    heading = "NAME   STATUS    VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE\n"
    assert findings_in(f"$ kubectl get pvc\n{heading}data   Pending{'fast':>42}{age:>13}\n") == found


def test_a_row_of_a_pod_shows_no_placeholder():
    table = "$ kubectl get pods\nNAME   READY   STATUS             RESTARTS   AGE\nweb    0/1     ImagePullBackOff   0          4m\n"
    text = kubesnap("report", write("mail.txt", table)).out
    assert "pod default/web cannot pull its image, and the snapshot does not show why" in text
    assert ("<unnamed>" in text, "Ages from" in text) == (False, False)


def events(*rows):
    return "$ kubectl get events\nLAST SEEN   TYPE   REASON   OBJECT   MESSAGE\n" + "".join(f"{row}\n" for row in rows)


def pods(*rows):
    return "$ kubectl get pods\nNAME   READY   STATUS   RESTARTS   AGE\n" + "".join(f"{row}\n" for row in rows)


def causes_in(text):
    result = analyzer.check(analyzer.load(write("mail.txt", text)))
    return [(each.cause.code, each.cause.name) for each in result.incidents]


NO_SECRET = 'Warning   FailedMount   pod/db-0   secret "tls" not found'


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (events(f"1m   {NO_SECRET}"), [("object-not-ready", "warning")]),
        (events(f"50m   {NO_SECRET}"), []),
        (events(f"2m   {NO_SECRET}", "1m   Normal   Started   pod/db-0   Started container db"), []),
        (events(f"1m   {NO_SECRET}") + pods("web   1/1   Running   0   4m"), []),
    ],
)
def test_a_warning_counts_without_its_object_unless_that_is_over(text, found):
    assert findings_in(text) == found


@pytest.mark.parametrize(("updated", "causes"), [(0, [("quota-exceeded", "compute")]), (3, [])])
def test_a_rollout_that_only_an_event_shows_to_be_refused(updated, causes):
    table = f"$ kubectl get deploy\nNAME   READY   UP-TO-DATE   AVAILABLE   AGE\nweb    3/3     {updated}            3           4d\n"
    refusal = (
        "is forbidden: exceeded quota: compute, requested: limits.cpu=2, used: limits.cpu=6, limited: limits.cpu=6"
    )
    assert (
        causes_in(table + events(f"1m   Warning   FailedCreate   replicaset/web-6c7d8f9b5d   pods {refusal}")) == causes
    )


@pytest.mark.parametrize(
    ("table", "found"),
    [
        ("NAME     COMPLETIONS   DURATION   AGE\nbackup   0/1           7h         7h", [("job-stuck", "warning")]),
        ("NAME     COMPLETIONS   DURATION   AGE\nbackup   0/1           7m         7m", []),
        ("NAME     COMPLETIONS   DURATION   AGE\nbackup   1/1           7m         7h", []),
        ("NAME     STATUS    COMPLETIONS   DURATION   AGE\nbackup   Running   0/1           7h         7h", []),
    ],
)
def test_a_row_of_a_job_that_has_not_completed(table, found):
    assert findings_in(f"$ kubectl get jobs\n{table}\n") == found


@pytest.mark.parametrize(("share", "found"), [("104%", [("node-usage-high", "warning")]), ("40%", [])])
def test_top_gives_the_share_where_no_description_does(share, found):
    nodes = "$ kubectl get nodes\nNAME   STATUS   ROLES    AGE   VERSION\nw1     Ready    <none>   40d   v1.31.2\n"
    top = f"$ kubectl top nodes\nNAME   CPU(cores)   CPU%   MEMORY(bytes)   MEMORY%\nw1     100m         2%     900Mi           {share}\n"
    assert findings_in(nodes + top) == found


def test_empty_endpoints_stand_for_their_service():
    text = (
        pods("web-5f6b7c8d9f-q7wzt   1/1   Running   0   3h")
        + "$ kubectl get ep\nNAME   ENDPOINTS   AGE\nweb    <none>      3h\n"
    )
    assert findings_in(text) == [("service-without-endpoints", "warning")]


def test_a_row_of_a_pod_waits_for_the_claim_that_is_named_after_it():
    claims = "$ kubectl get pvc\nNAME        STATUS    VOLUME   CAPACITY   STORAGECLASS   AGE\ndata-db-0   Pending                       fast           25m\n"
    said = events(
        '20s   Warning   ProvisioningFailed   persistentvolumeclaim/data-db-0   storageclass.storage.k8s.io "fast" not found',
        "4m   Warning   FailedScheduling   pod/db-0   0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.",
    )
    assert causes_in(pods("db-0   0/1   Pending   0   25m") + claims + said) == [("storage-class-missing", "data-db-0")]


def test_an_event_tells_that_a_row_was_evicted():
    said = events("4m   Warning   Evicted   pod/web   The node was low on resource: ephemeral-storage.")
    assert ("pod-evicted", "warning") in findings_in(pods("web   0/1   ContainerStatusUnknown   1   20m") + said)

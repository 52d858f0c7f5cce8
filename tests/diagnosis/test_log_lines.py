"""Which line of a log is quoted, and what is kept out of it."""

import json

import pytest

from analyzer.diagnosis.logs.lines import readable, telling_lines
from analyzer.masking.results import masked
from tests.support import ago, condition, container, dump, kubesnap, node, pod, snapshot, write

NOISE = "INFO starting\nWARN could not read optional.yaml\nERROR metrics push failed\nINFO loading settings\n"
JAVA = """java.lang.IllegalStateException: Error creating bean
\tat shop.App.main(App.java:9)
Caused by: org.hibernate.HibernateException: no dialect
\t... 12 more
Caused by: java.net.UnknownHostException: ROOT
\tat java.base/java.net.Socket.connect(Socket.java:633)
\tSuppressed: java.io.IOException: close
\tCaused by: java.io.IOException: closed twice
\t\t... 3 more"""
# The line to quote has ROOT in it.
LOGS = {
    "go panic": "panic: ROOT\n[signal SIGSEGV: code=0x1]\n\n"
    + "goroutine 1 [running]:\nmain.(*T).Error(0x0)\n\t/src/main.go:9 +0x1d\n" * 250
    + "exit status 2",
    "klog": 'F0301 12:00:00.1 1 main.go:9] "no lease" err="ROOT"\nI0301 12:00:00.2 1 main.go:12] Stopping',
    "zap": "2026-03-01T12:00:00.000Z\tERROR\tsetup\tbad ROOT\ngo.uber.org/zap.(*Logger).Error\n\t/go/zap/logger.go:9",
    "zap json": '{"level":"error","ts":1.5,"msg":"startup failed","error":"ROOT"}',
    "logrus": 'time="2026-03-01T12:00:00Z" level=fatal msg="ROOT is not set, exiting"',
    "logrus on a terminal": "\x1b[31mFATA\x1b[0m[0000] bad ROOT\x1b[K\n\x1b[36mINFO\x1b[0m[0000] bye",
    "a level in the message": "ERROR ROOT: the level is not one of INFO, DEBUG",
    "java": f"ERROR 1 --- [main] SpringApplication : Application run failed\n{JAVA}\n" + "INFO Closing pool\n" * 20,
    "java json": json.dumps({"level": "ERROR", "message": "run failed", "stack_trace": JAVA + "\n\tat a.B.c()" * 900}),
    "spring": "APPLICATION FAILED TO START\n\nDescription:\n\nFailed to bind:\n\n    Reason: ROOT\n\nAction:\n\nFix it",
    "python": """Traceback (most recent call last):
  File "/app/db.py", line 3, in connect
    raise Error("no")
socket.gaierror: [Errno -2] ROOT

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/app/main.py", line 9, in <module>
app.Unavailable: no pool

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/app/main.py", line 11, in <module>
RuntimeError: no start""",
    "gunicorn": """Traceback (most recent call last):
  File "/app/settings.py", line 3, in <module>
django.core.exceptions.ImproperlyConfigured: ROOT
[2026-03-01 12:00:00 +0000] [7] [INFO] Worker exiting (pid: 7)
Traceback (most recent call last):
  File "/lib/gunicorn/arbiter.py", line 5, in reap_workers
gunicorn.errors.HaltServer: <HaltServer 'Worker failed to boot.' 3>""",
    "pydantic": 'Traceback (most recent call last):\n  File "a.py", line 1\n'
    "pydantic_core.ValidationError: 1 validation error for Settings\nROOT\n  Field required [type=missing]",
    "node": """/app/index.js:4
    throw err;
    ^
TypeError: fetch failed
    at main (/app/index.js:4:9) {
  [cause]: Error: getaddrinfo ENOTFOUND ROOT
      at lookup (node:dns:107:26) {
    code: 'ENOTFOUND'
  }
}
Node.js v20.11.0
npm error command failed""",
    "node aggregate": "AggregateError [ECONNREFUSED]: \n    at x (node:net:1:1) {\n  [errors]: [\n"
    "    Error: connect ECONNREFUSED ROOT\n        at y (node:net:2:2)\n  ]\n}",
    "pino": json.dumps({"level": 60, "err": {"message": "no", "stack": "Error: ROOT\n    at a (b.js:1)"}, "msg": "x"}),
    "dotnet": """Unhandled exception. Npgsql.NpgsqlException (0x80004005): Failed to connect
 ---> System.Net.Sockets.SocketException (111): ROOT
   at Npgsql.Connector.Connect()
   --- End of inner exception stack trace ---
   at Program.Main()""",
    "dotnet logger": "crit: Shop.Startup[0]\n      bad ROOT\ninfo: Microsoft.Hosting.Lifetime[0]\n      Stopped",
    "rust panic": "thread 'main' panicked at src/main.rs:4:9:\nROOT\nnote: run with `RUST_BACKTRACE=1` to display one",
    "rust chain": "Error: no start\n\nCaused by:\n    0: reading settings\n    1: ROOT",
    "ruby": "/app/boot.rb:3:in `fetch': key not found: ROOT (KeyError)\n\tfrom /app/error.rb:1:in `<main>'",
    "rails": "rails aborted!\nPG::ConnectionBad: ROOT\n/app/lib/error.rb:3:in `connect'",
    "nginx": '2026/03/01 12:00:00 [emerg] 1#1: unknown directive "ROOT" in /etc/nginx/nginx.conf:3',
    "postgres": "2026-03-01 12:00:00.1 UTC [1] FATAL:  bad ROOT\n2026-03-01 12:00:00.2 UTC [1] LOG:  database is shut down",
    "shell": "/start.sh: line 3: ROOT: unbound variable",
    "a huge line": "ERROR failed to apply " + "row, " * 5000 + ": ROOT",
}
WRAPPERS = {
    "plain": lambda line: line,
    "timestamps": lambda line: f"2026-03-01T12:00:00.123456789Z {line}",
    "cri": lambda line: f"2026-03-01T12:00:00.123456789Z stderr F {line}",
    "docker": lambda line: json.dumps({"log": line + "\n", "stream": "stderr", "time": "2026-03-01T12:00:00Z"}),
}
CREDENTIALS = [
    "postgres://app:s3cr3tvalue@db/x",
    "amqp://me@shop:a/b@s3cr3tvalue@mq:5672",
    "https://s3cr3tvalue0123456789abc@git.example/x",
    "app:a:s3cr3tvalue@tcp(db:3306)/x",
    "Server=db;Password=a s3cr3tvalue;Pooling=true",
    "AccountName=a;AccountKey=s3cr3tvalue==;",
    "https://blob.example/a?sv=1&sig=s3cr3tvalue",
    "Authorization: Bearer s3cr3tvalue",
    '{"Authorization":["Basic s3cr3tvalue"]}',
    "Cookie: a=b; session=s3cr3tvalue",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.s3cr3tvalue",
    r'{"password": "a\"b s3cr3tvalue"}',
    r'body="{\"client_secret\":\"a s3cr3tvalue\"}"',
    "{'api_key': 's3cr3tvalue'}",
    '{:password=>"s3cr3tvalue"}',
    "{User:app Password:s3cr3tvalue}",
    "password = s3cr3tvalue",
    "token: s3cr3tvalue",
    "aws_secret_access_key: s3cr3tvalue",
    "run --db-password s3cr3tvalue",
    "mysql -u root -ps3cr3tvalue",
    "AIza" + "s3cr3tvalue" * 3,
    "glpat-" + "s3cr3tvalue",
    "-----BEGIN PRIVATE KEY----- s3cr3tvalue",
]


def crashing(log, env=None, **ended):
    end = {"exitCode": 1, "reason": "Error", "startedAt": ago(70), "finishedAt": ago(60), **ended}
    waiting = {"waiting": {"reason": "CrashLoopBackOff"}}
    state = {"name": "app", "ready": False, "restartCount": 9, "state": waiting, "lastState": {"terminated": end}}
    status = {"conditions": [condition("Ready", "False", 900)], "containerStatuses": [state]}
    spec = {"containers": [container(env=[{"name": name, "value": value} for name, value in (env or {}).items()])]}
    dump(node(), pod("web", spec=spec, status=status), name="in/dump.yaml")
    write("in/logs/shop/web/app-previous.log", log + "\n")
    return "in"


def quotes(folder, *more):
    (incident,) = kubesnap("report", folder, "-o", "json", *more).json["incidents"]
    return [each["text"].removeprefix("web: ") for each in incident["evidence"] if each["source"] == "log"]


def telling(log):
    return telling_lines(readable(log.splitlines()))


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("name", LOGS)
def test_the_root_is_quoted_first(name, wrapper):
    first = telling("\n".join(map(WRAPPERS[wrapper], (NOISE + LOGS[name]).splitlines())))[0]
    assert "ROOT" in first
    assert "\x1b" not in first


def test_an_error_that_it_got_over_is_not_quoted():
    log = "java.net.ConnectException: Connection refused\nINFO connected to db\nERROR no table orders"
    assert telling(log) == ["ERROR no table orders"]


def test_what_is_said_twice_is_quoted_once():
    said = 'unknown directive "prox" in /etc/nginx/nginx.conf:3'
    assert telling(f"2026/03/01 12:00:00 [emerg] 1#1: {said}\nnginx: [emerg] {said}") == [f"nginx: [emerg] {said}"]


def test_a_huge_line_keeps_its_start_and_its_end():
    (quote,) = quotes(crashing(LOGS["a huge line"]))
    assert (quote[:12], quote[-4:], 490 < len(quote) <= 500) == ("ERROR failed", "ROOT", True)


def test_a_termination_message_tells_where_the_log_does_not():
    assert quotes(crashing("INFO starting", message="error: no licence")) == [
        "web (its termination message): error: no licence"
    ]


@pytest.mark.parametrize("text", CREDENTIALS)
def test_a_credential_is_masked(text):
    (quote,) = quotes(crashing(f"FATAL bad settings {text}"))
    assert quote.startswith("FATAL bad settings")
    assert "s3cr3tvalue" not in quote


@pytest.mark.parametrize(
    "text",
    [
        "failed to fetch anonymous token: unexpected status 401",
        "DB_PASSWORD: parameter not set",
        'password authentication failed for user "app"',
        "bearer authentication failed",
        "GET https://registry.example:5000/shop/web@sha256:abc",
        'secret "db-1234567" not found',
    ],
)
def test_what_only_speaks_of_a_credential_stays(text):
    assert masked(text, snapshot(node())) == text


@pytest.mark.parametrize("format_", ["text", "markdown", "html", "json"])
def test_no_format_shows_a_secret_or_with_no_logs_the_log(format_):
    env = {"DB_USER": "shopuser", "URL": "redis://:LEAK1%21x@cache", "SEED": 'LEAK2 "a"', "KEY": "LEAK3/+="}
    message = r"telltale shopuser:LEAK4@tcp(db) LEAK1!x LEAK2 \"a\" LEAK3%2F%2B%3D"
    log = json.dumps({"level": "fatal", "msg": message, "password": "a LEAK5", "secret": "a\nerror LEAK6"})
    folder = crashing(log, env, message=log)
    out = kubesnap("report", folder, "-o", format_).out
    assert "telltale" in out
    assert "LEAK" not in out
    assert "telltale" not in kubesnap("report", folder, "-o", format_, "--no-logs").out

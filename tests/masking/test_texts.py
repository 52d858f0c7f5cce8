"""What is masked in a text that a report quotes, and what stays because it may be the answer."""

import base64
import html
import json
import re
from urllib.parse import quote

import pytest

from analyzer.masking.results import masked
from analyzer.masking.settings import arguments, is_harmless, shown_arguments
from tests.support import container, node, obj, pod, snapshot

CERTIFICATE = "-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIU\n-----END CERTIFICATE-----\n"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def with_env(name, value):
    return pod(spec={"containers": [container(env=[{"name": name, "value": value}])]})


def with_args(*args):
    return pod(spec={"containers": [container(args=list(args))]})


def secret(**values):
    return obj("v1", "Secret", "s", "shop", data={key: encoded(value) for key, value in values.items()})


def after(text, *items):
    return masked(text, snapshot(node(), *items))


# Neither value looks random, so only its place gives it away.
@pytest.mark.parametrize("value", ["hunter22", "Tr0ub4dor"])
@pytest.mark.parametrize(
    "place",
    [
        "STRIPE_KEY={}",
        "Invalid API key: {}",
        "ALTER ROLE app WITH PASSWORD '{}'",
        "CREATE USER app IDENTIFIED BY '{}'",
        "<password>{}</password>",
        '<property key="x" password="{}"/>',
        "mongosh -u root -p {}",
        "sshpass -p {} ssh host",
        "docker login -u ci -p {} registry",
        "ldapsearch -D cn=admin -w {}",
        "redis-server --masterauth {}",
        "redis-server --requirepass {}",
        "['--db-password', '{}']",
        "AUTH {}",
        "PGPASSWORD={} psql",
        "-Djavax.net.ssl.keyStorePassword={}",
        "machine git login ci password {}",
        "the password is {}",
        "bad token {}",
        'invalid token "{}"',
        "X-Api-Key: {}",
        "X-Auth-Token: {}",
        "Authorization: Splunk {}",
        "EnvVar{{Name:DB_PASSWORD,Value:{},ValueFrom:nil}}",
        '{{"name":"API_TOKEN","value":"{}"}}',
        "curl -u admin:{} https://example.com",
        "pull ci:{}@reg.example.com/app:1",
        "redis://:{}@cache:6379",
        "https://example.com/?access_token={}&x=1",
        "client_secret={}",
        "secret: {}",
        "passphrase => {}",
        "define( 'DB_PASSWORD', '{}' );",
        "<name>fs.s3a.secret.key</name> <value>{}</value>",
        'parse "postgres://app:{0}": invalid port ":{0}" after host',
        "sasl.jaas.config=Plain required username='a' password='{}';",
    ],
)
def test_a_credential_is_told_by_its_place(place, value):
    assert value not in after("it failed: " + place.format(value))


@pytest.mark.parametrize(
    "token",
    [
        "Zq8mfh9OhQ7Lo7RlVFJw7",
        "k3J9x0Qm7Lp2",
        "9f86d081884c7d659a2feaa0c55ad015",
        "x7k2p9q4m1z8w3r6t5y0b2n4",
        "wJalrXUt/K7MDENG+bPxRfi/CYEzK9aQ==",
        "$2b$12$abcdefghijklmnopqrstuv",
    ],
)
def test_a_credential_is_told_by_its_shape(token):
    assert after(f"cannot use {token} here") == "cannot use *** here"


@pytest.mark.parametrize(
    "text",
    [
        "couldn't find key DB_PASSWORD in Secret shop/db",
        'MountVolume.SetUp failed for volume "kube-api-access-x7k2p" : failed to sync secret cache',
        "open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file or directory",
        "X509CertificateError in Http2ProtocolHandler on EC2NodeClass",
        "volume vol-0abc123def4567890 of i-025763f879b0f5f87 and pvc-0f8e7d6c-1111-2222-3333-444455556666",
        "lookup db.c9akciq32rq1.us-east-1.rds.amazonaws.com: no such host",
        "app@sha256:9f86d081884c7d659a2feaa0c55ad0159f86d081884c7d659a2feaa0c55ad015 not found",
        "--tls-private-key-file=/etc/tls/tls.key --enable-auth=false topologyKey=zone",
        "token has expired, and the password was rejected",
        "taint key=dedicated is not tolerated",
    ],
)
def test_what_only_looks_like_a_credential_stays(text):
    assert after(text) == text


@pytest.mark.parametrize(
    "spell",
    [
        str,
        quote,
        repr,
        html.escape,
        str.upper,
        encoded,
        json.dumps,
        lambda value: encoded(f"admin:{value}"),
        lambda value: quote(quote(value)),
        lambda value: json.dumps(value, ensure_ascii=False),
        lambda value: json.dumps(json.dumps(value)),
        lambda value: json.dumps(value).replace("<", "\\u003c"),
        lambda value: value.replace(" ", "\n"),
    ],
)
def test_a_known_value_is_masked_however_it_is_escaped_or_encoded(spell):
    value = "tr0ub <4dor>/é\"x'y"
    assert re.sub(r"""[\\"']""", "", after(f"bad {spell(value)} here", with_env("A", value))) == "bad *** here"


@pytest.mark.parametrize(
    ("holder", "repeat"),
    [
        (with_env("DB_PASSWORD", "sunshine"), "sunshine"),
        (with_env("DB_PASSWORD", "4711"), "4711"),
        (with_env("DB_PASSWORD", "пароль-мой"), "пароль-мой"),
        (with_env("A", "plum-pear"), "plum-pear"),
        (with_env("URL", "postgres://app:sunshine@db/x"), "sunshine"),
        (with_args("--masterauth", "sunshine"), "sunshine"),
        (with_args("sh", "-c", "mysql -psunshine"), "sunshine"),
        (pod(metadata={"annotations": {"note": "hunter22"}}), "hunter22"),
        (obj("v1", "ConfigMap", "c", "shop", data={"app.yaml": "db:\n  password: sunshine\n"}), "sunshine"),
        (
            obj("v1", "ConfigMap", "c", "shop", data={"a": f"{CERTIFICATE}password: sunshine\n{CERTIFICATE}"}),
            "sunshine",
        ),
        (obj("example.com/v1", "Database", "d", "shop", spec={"admin": {"password": "sunshine"}}), "sunshine"),
        (secret(anything="sunshine"), "sunshine"),
        (secret(file="[db]\npassword = sunshine\n"), "sunshine"),
        (secret(config=json.dumps({"auths": {"r": {"auth": encoded("ci:sunshine")}}})), "sunshine"),
    ],
)
def test_a_secret_of_any_object_is_masked_where_it_recurs(holder, repeat):
    assert after(f"bad {repeat} here") == f"bad {repeat} here"
    assert after(f"bad {repeat} here", holder) == "bad *** here"


@pytest.mark.parametrize(
    ("holder", "text"),
    [
        (with_env("vip_interface", "enp2s0"), "no link for enp2s0"),
        (with_env("DB_HOST", "postgres15"), "postgres15 is down"),
        (with_env("ORDERS", "orders-queue"), "orders-queue is gone"),
        (with_env("BUS", "payments"), "no queue 'payments' in vhost"),
        (with_args("sh", "-c", "until nc -z mailer 25; do :; done"), "bad address 'mailer'"),
        (with_args("server-junk"), 'server-junk is no command of "velero"'),
        (secret(host="ledger.acme.example"), "lookup ledger.acme.example: no such host"),
        (secret(password="shop"), "namespace shop is terminating"),
    ],
)
def test_the_answer_is_not_masked(holder, text):
    assert after(text, holder) == text


def test_a_password_is_masked_even_where_a_host_would_stand():
    assert after("lookup sunshine: no such host", secret(password="sunshine")) == "lookup ***: no such host"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("server --workers=4 --timeout 30s -v",) * 2,
        ("java -Xmx512m -Dspring.profiles.active=true -jar /app/app.jar",) * 2,
        ("--queue orders --db-host=db.shop.svc:5432 --upstream=http://api:80/v1",) * 2,
        ("redis-server --masterauth sunshine --port 6379", "redis-server --masterauth *** --port 6379"),
        ("run --anything=sunshine --pin=4711", "run --anything=*** --pin=***"),
        ("mysql -psunshine", "mysql -p***"),
        ("tool login admin sunshine", "tool login ***"),
        ("--password -dash", "--password ***"),
        ("--url=https://me:sunshine@example.com/", "--url=***"),
        ("--webhook-url=https://example.com/hook/a1b2c3d4e5f6", "--webhook-url=***"),
    ],
)
def test_an_argument_is_shown_only_where_it_is_plainly_harmless(line, shown):
    assert shown_arguments(arguments(line.split())) == shown


@pytest.mark.parametrize(
    ("name", "value", "harmless"),
    [
        ("LOG_LEVEL", "debug", True),
        ("POOL_SIZE", "20", True),
        ("TOKEN_FILE", "/etc/app/token", True),
        ("JAVA_OPTS", "-Xmx2g -Xms1g", True),
        ("JAVA_OPTS", "-Xmx2g -Dsecret=sunshine", False),
        ("GREETING", "sunshine", False),
        ("ACCOUNT", "123456789012", False),
        ("DB_HOST", "Zq8mfh9OhQ7Lo7", False),
    ],
)
def test_which_settings_are_plainly_harmless(name, value, harmless):
    assert is_harmless(name, value) is harmless


@pytest.mark.parametrize(
    "text",
    [
        "WRONGPASS invalid username-password pair { command: { name: 'auth', args: [ 'Lynx2026!' ] } }",
        '{"command":{"name":"auth","args":["default","Lynx2026!"]}}',
        "command: [ 'AUTH', 'Lynx2026!' ] failed",
    ],
)
def test_the_arguments_of_a_redis_login_are_masked(text):
    assert "Lynx" not in after(text)


@pytest.mark.parametrize(
    "line",
    [
        '"app" "Walrus4tango"',
        "user app on >Walrus4tango ~* +@all",
        "rocommunity Walrus4tango 10.0.0.0/8",
        "<value>Walrus4tango</value>",
        "url = postgres://app:Walrus4tango#1@db/orders",
    ],
)
def test_a_password_is_known_in_a_file_of_any_syntax(line):
    settings = obj("v1", "ConfigMap", "c", "shop", data={"file": f"# users\n{line}\n"})
    assert after("cannot use Walrus4tango here", settings) == "cannot use *** here"


@pytest.mark.parametrize("port", ["80a", "${PORT}", "DB_PORT", "undefined"])
def test_a_port_that_is_wrong_stays(port):
    text = f'parse "postgres://db:{port}": invalid port ":{port}" after host'
    assert after(text) == text

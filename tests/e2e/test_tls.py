"""HTTPS from the server itself, with a private certificate authority."""

import http.client
import json
import socket
import ssl
import subprocess
from contextlib import closing

import pytest

from harness import Judge
from serving import NEGATE, PATIENCE, Server, add_negate

NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
RECIPE = [
    f"req -x509 {NEW_KEY} -subj /CN=authority -keyout authority.key -out authority.pem",
    f"req {NEW_KEY} -subj /CN=server -addext subjectAltName=IP:127.0.0.1 -keyout server.key"
    " -out server.csr",
    *(f"x509 -req -in server.csr -CA authority.pem -CAkey authority.key -copy_extensions copy {end}"
      for end in ("-days 2 -out server.pem", "-days -1 -out expired.pem")),
    "pkey -in server.key -aes128 -passout pass:phrase -out locked.key",
    "ec -in server.key -aes128 -passout pass:phrase -out old-locked.key",
]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for command in RECIPE:
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def server(tmp_path_factory, keys):
    judge = Judge(tmp_path_factory.mktemp("tls"))
    judge.environment.pop("SSL_CERT_FILE", None)
    with Server(judge, "--problems", add_negate(judge), "--tls-cert", keys / "server.pem",
                "--tls-key", keys / "server.key") as server:
        yield server


def trusting(keys):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(keys / "authority.pem")
    return context


def test_the_command_line_trusts_only_the_authority_that_it_is_given(server, keys):
    source = server.judge.write("negate.cu", NEGATE)
    stranger = server.judge.run("submit", source)
    trusted = server.judge.run("submit", source, "--json",
                               environment={"SSL_CERT_FILE": str(keys / "authority.pem")})
    misnamed = server.judge.run(
        "problems", "--server", "https://" + server.address.replace("127.0.0.1", "localhost"),
        environment={"SSL_CERT_FILE": str(keys / "authority.pem")})

    assert stranger.returncode == 3 and "set SSL_CERT_FILE" in stranger.stderr
    assert misnamed.returncode == 3 and "cannot trust" in misnamed.stderr
    assert json.loads(trusted.stdout)["result"]["verdict"] == "accepted"


def test_the_cookie_is_secure(server, keys):
    link = server.judge.run("user", "link", "admin").stdout.strip()
    assert link.startswith(f"https://{server.address}/")

    with closing(http.client.HTTPSConnection(server.address, context=trusting(keys))) as browser:
        browser.request("GET", link.removeprefix(f"https://{server.address}"))
        assert browser.getresponse().headers["Set-Cookie"].endswith("; Secure")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("version, is_spoken", [("TLSv1", False), ("TLSv1_1", False),
                                                ("TLSv1_2", True), ("TLSv1_3", True)])
def test_old_protocols_are_refused(server, keys, version, is_spoken):
    context = trusting(keys)
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion[version]
    host, port = server.address.split(":")

    with socket.create_connection((host, port), PATIENCE) as connection:
        if is_spoken:
            with context.wrap_socket(connection, server_hostname=host) as secured:
                assert secured.version() == version.replace("_", ".")
        else:
            with pytest.raises(OSError, match="EOF|ALERT|reset"):
                context.wrap_socket(connection, server_hostname=host)


@pytest.mark.parametrize("certificate, key, words", [
    ("server.pem", None, "go together"),
    ("server.pem", "missing.key", "missing.key"),
    ("server.key", "server.pem", "server.key is not a PEM certificate"),
    ("server.pem", "server.pem", "server.pem is not a PEM private key"),
    ("server.pem", "/dev/null", "is not a PEM private key"),
    ("server.pem", "authority.key", "authority.key is not the key of the first certificate"),
    ("server.pem", "locked.key", "locked.key is encrypted"),
    ("server.pem", "old-locked.key", "old-locked.key is encrypted"),
])
def test_a_pair_that_cannot_serve_is_explained(judge, keys, certificate, key, words):
    done = judge.run("serve", "--listen", "127.0.0.1:0", "--tls-cert", keys / certificate,
                     *(["--tls-key", keys / key] if key else []))

    assert done.returncode == 2 and words in done.stderr, done.stderr


def test_an_expired_certificate_is_logged(judge, keys, server):
    with Server(judge, "--tls-cert", keys / "expired.pem", "--tls-key", keys / "server.key") as old:
        assert "event=certificate_expired" in old.log
    assert "certificate_expired" not in server.log

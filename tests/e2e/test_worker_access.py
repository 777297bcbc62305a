"""Credentials, TLS and limits between the judge and nats-server."""

import subprocess

import pytest

from fleet import Broker, Worker
from harness import ROOT
from serving import NEGATE, Server, add_negate

EXAMPLES = ROOT / "examples" / "deploy"


def certify(judge, name, *arguments):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", "-keyout",
                    f"{name}.key", "-out", f"{name}.pem", *arguments],
                   cwd=judge.home, check=True, capture_output=True)


def test_the_example_broker_admits_only_its_own_workers(judge):
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key"]
    certify(judge, "ca")
    certify(judge, "stranger")
    certify(judge, "client", *signed)
    certify(judge, "nats", *signed, "-addext", "subjectAltName=DNS:localhost")
    judge.environment.update(JUDGE_SERVER_PASSWORD="first-secret",
                             JUDGE_WORKER_PASSWORD="second-secret")
    config = (EXAMPLES / "nats-server.conf").read_text().replace("/etc/nats/", "")
    judge.write("nats.conf", config.replace("/var/lib/nats", str(judge.home)))
    judge.write("server.auth", "server:first-secret\n")
    judge.write("worker.auth", "worker:second-secret\n")
    judge.write("wrong.auth", "worker:wrong-secret\n")
    tls = "nats-ca: ca.pem\nnats-cert: client.pem\nnats-key: client.key\n"
    judge.write("worker.yaml", (EXAMPLES / "worker.yaml").read_text())

    with Broker(judge, "-c", "nats.conf", jetstream=False) as broker:
        url = f"tls://localhost:{broker.port}"
        judge.write("server.yaml", tls + f"nats: {url}\nnats-auth: server.auth\nworkers: 0\n")

        for mistake in (["--nats-auth", "wrong.auth"], ["--nats-ca", "stranger.pem"],
                        ["--nats", f"tls://127.0.0.1:{broker.port}"]):
            done = judge.run("worker", "--config", "worker.yaml", "--nats", url, *mistake)
            assert done.returncode == 2 and "cannot connect to NATS at tls://" in done.stderr
            assert "secret" not in done.stderr

        with Worker(judge, url, "--nats-auth", "worker.auth", "--nats-ca", "ca.pem") as uncertified:
            assert uncertified.process.wait(20) == 2, uncertified.log

        # The server grades nothing, and so needs no compiler.
        server = Server(judge, "--problems", add_negate(judge), "--config", "server.yaml",
                        workers=None)
        with Worker(judge, url, "--config", "worker.yaml") as worker:
            judge.environment["JUDGE_NVCC"] = "/missing/nvcc"
            with server:
                student = server.user()
                assert student.verdict(student.submit(NEGATE)) == "accepted"
                assert "secret" not in server.log + worker.log
                assert "Violation" not in broker.log


def test_a_token_and_jobs_and_results_too_large_for_a_message(judge):
    judge.write("nats.conf", "max_payload: 4096\nauthorization {token: a-secret}\n")
    judge.write("token", "a-secret\n")
    noisy = "#include <cstdio>\n" + NEGATE.replace(
        "{ negate<<<", '{ printf("%5000d", N); negate<<<')
    wordy = NEGATE.replace("-x[i]", "-x[i] + 0 * tanf(x[i])")

    with Broker(judge, "-c", "nats.conf") as broker, \
            Worker(judge, broker.url.replace("//", "//a-secret@")) as worker, \
            Server(judge, "--problems", add_negate(judge), "--nats", broker.url, "--nats-auth",
                   "token", "--workers=0", workers=None) as server:
        student = server.user()
        trimmed = student.done(student.submit(wordy))["result"]
        refused = student.done(student.submit(noisy))["result"]
        unsent = student.done(student.submit(NEGATE + "//" * 2048))["result"]

        assert trimmed["verdict"] == "accepted" and "ptx" not in trimmed
        assert refused["verdict"] == unsent["verdict"] == "judge_error"
        assert "a worker can send only 4,096" in refused["message"]
        assert "can send its workers only 4,096" in unsent["message"]
        assert "a-secret" not in server.log + worker.log


def test_each_address_of_a_cluster_may_carry_the_secret(judge):
    with Broker(judge, "--user", "worker", "--pass", "a,secret") as broker:
        url = broker.url.replace("//", "//worker:a,secret@")

        with Worker(judge, f"{url},{url}") as worker:
            worker.await_log("broker_connected")
            assert "secret" not in worker.log


@pytest.mark.parametrize("arguments, cause", [
    ("worker", "needs --nats URL"),
    ("worker --nats 127.0.0.1:1", "a URL such as nats://"),
    ("worker --nats nats://127.0.0.1:1 --workers 0", "at least 1"),
    ("worker --nats nats://127.0.0.1:1 --nats-auth missing", "missing"),
    ("worker --nats nats://127.0.0.1:1 --nats-ca missing.pem", "missing.pem"),
    ("worker --nats nats://127.0.0.1:1 --nats-cert client.pem", "go together"),
    ("serve --workers 0", "add --nats URL"),
    ("serve --worker-timeout 1", "from 2 to"),
])
def test_a_mistaken_option_is_named(judge, arguments, cause):
    done = judge.run(*arguments.split())

    assert done.returncode == 2 and cause in done.stderr

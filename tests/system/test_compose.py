"""The production stack, from an empty folder to an observation, as far as that goes without a container engine."""

import os
import ssl
import subprocess
import time
from pathlib import Path

import httpx
import psycopg
import pytest
import redis

from harness.database import queries, seed
from harness.installation import PATIENCE_S, environment_with, eventually, script
from harness.shell import shell_of
from harness.staff import signed_in
from recognition import SAMPLES
from tests.system import compose, inside
from tests.system.seaweed import seaweed

NAME = "Wilhelmina Quist"


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with seaweed(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(scope="module")
def stack(s3):
    """Only the last test uses the S3 server, which has started by then."""
    settings = ["MIEN_ALLOWED_HOSTS=mien.internal", "MIEN_READER_PROCESSES=1", "MIEN_WEB_PROCESSES=1"]
    with compose.stack("\n".join([*settings, "COMPOSE_FILE=compose.yaml:deploy/more-machines.yaml"])) as running:
        yield running


@pytest.fixture(scope="module")
def call(stack):
    with shell_of(stack.environment("web")) as desk:
        desk.submit(seed.open_home).result()
        yield lambda function, *arguments: desk.submit(function, *arguments).result()


@pytest.fixture(scope="module")
def resident(call):
    return call(seed.move_in, NAME)


@pytest.fixture
def trust(stack):
    return ssl.create_default_context(cafile=stack.folder / "data/tls/trusted.pem")


@pytest.fixture
def visitor(stack, trust):
    with httpx.Client(base_url=stack.address, verify=trust, trust_env=False, timeout=PATIENCE_S) as client:
        yield client


@pytest.fixture
def database(stack):
    password = (stack.folder / "passwords/postgres").read_text()
    with psycopg.connect(stack.environment("web")["DATABASE_URL"], password=password, autocommit=True) as connection:
        yield connection


def test_only_the_proxy_is_published_and_nothing_runs_as_root_or_unchecked(tmp_path):
    services = compose.configuration(tmp_path)
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert {name for name, each in services.items() if "healthcheck" not in each} == {"prepare", "migrate"}
    assert {each["user"] for each in services.values() if "build" not in each} == {"10001:10001", "postgres", "redis"}
    assert "\nUSER 10001\n" in (compose.ROOT / "Dockerfile").read_text()
    assert [name for name, each in services.items() if "migrate" in each["command"]] == ["migrate"]
    assert {each["target"] for each in services["proxy"]["volumes"]} == {"/etc/caddy/Caddyfile", "/proxy-tls"}


def test_a_room_pairs_by_its_code_alone_and_a_clip_becomes_an_observation(stack, call, tmp_path):
    ada = call(seed.move_in, "Ada")
    room = environment_with(XDG_CONFIG_HOME=str(tmp_path), XDG_RUNTIME_DIR=str(tmp_path))
    pair = ["pair", stack.address, call(inside.pairing_code), "--replay", SAMPLES / "chair/happy"]
    subprocess.run([script("mien-agent"), *pair], env=room, check=True, timeout=PATIENCE_S)
    with subprocess.Popen([script("mien-agent"), "run"], env=room) as watching:
        try:
            eventually(lambda: call(queries.clips_read, [ada.id]), "an observation")
        finally:
            watching.terminate()


def test_the_generated_passwords_are_asked_for_and_outlast_another_start(stack):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis.from_url(stack.environment("web")["REDIS_URL"], retry=None).ping()
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(stack.environment("web")["DATABASE_URL"], password="mien")
    kept = [stack.folder / each for each in ("passwords/postgres", "passwords/redis", "data/tls/trusted.pem")]
    before = [path.read_text() for path in kept]
    stack.start("prepare")
    assert stack.processes["prepare"].wait() == 0
    assert [path.read_text() for path in kept] == before
    assert "https://mien.internal/certificate.crt" in stack.log("prepare")


def test_a_failed_sign_in_is_counted_against_the_true_address_whatever_it_claims(stack, call, trust, database):
    phone = httpx.HTTPTransport(verify=trust, local_address="127.0.0.7")
    headers = {"X-Forwarded-For": "10.1.2.3", "Origin": stack.address}
    with httpx.Client(base_url=stack.address, transport=phone, headers=headers, timeout=PATIENCE_S) as client:
        client.get("/sign-in/")
        form = {"username": NAME, "password": "wrong", "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/sign-in/", data=form).status_code == 200
    assert database.execute("SELECT host(ip_address) FROM axes_accessattempt").fetchall() == [("127.0.0.7",)]


def test_metrics_need_the_token_and_the_doctor_finds_nothing_wrong(stack, call, visitor):
    token = stack.exec("web", "mien", "metrics_token").stdout.decode().strip()
    assert visitor.get("/metrics").status_code == 401

    def metrics():
        return visitor.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text

    eventually(lambda: 'mien_pulse_age_seconds{queue="deliveries"}' in metrics(), "the scheduler's first round")
    doctor = stack.exec("web", "mien", "doctor")
    assert (doctor.returncode, b"Redis answers" in doctor.stdout) == (0, True), doctor.stdout


def test_a_stuck_worker_or_scheduler_is_unhealthy_until_it_goes_on(stack):
    names, a_while_ago = ("reader", "alerts", "exports", "scheduler"), time.time() - 90
    for name in names:
        stack.worker(name).suspend()
        eventually(lambda name=name: stack.worker(name).status() == "stopped", f"{name} to stop")
        os.utime(stack.environment(name)["MIEN_PULSE_FILE"], (a_while_ago, a_while_ago))
    healthy = [name for name in names if stack.is_healthy(name)]
    for name in names:
        stack.worker(name).resume()
    assert healthy == []
    for name in names:
        stack.wait_until_healthy(name)


def test_only_the_reader_loads_the_model(stack):
    def has_the_model(name):
        return "onnxruntime" in Path(f"/proc/{stack.worker(name).pid}/maps").read_text()

    assert [name for name in ("web", "reader", "alerts", "exports", "scheduler") if has_the_model(name)] == ["reader"]


def test_no_log_names_anyone_even_when_errors_quote_them(stack, call, resident, trust, visitor, database):
    database.execute(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"RAISE check_violation USING MESSAGE = 'refused', DETAIL = 'Failing row contains ({NAME})'; END $$"
    )
    for table in ("residents_resident", "timeline_observation", "faults_pulse"):
        database.execute(
            f"CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION refuse()"
        )
    try:
        assert call(inside.send_a_clip, stack.address, resident.token) == (202, None)
        with signed_in(stack.address, "administrator", seed.PASSWORD, trust) as administrator:
            assert administrator.post(f"/residents/{resident.id}/details/", name=f"{NAME} Jr").is_server_error
        assert visitor.get(f"/{NAME}/?who={NAME}").status_code == 404
        assert visitor.post(f"/welcome/{NAME.split()[0]}/").status_code == 403
        assert visitor.get("/", headers={"Host": "elsewhere.internal"}).status_code == 400
        for name in ("web", "reader", "alerts"):
            eventually(lambda name=name: "IntegrityError" in stack.log(name), f"{name} to fail")
    finally:
        database.execute("DROP FUNCTION refuse CASCADE")
    stack.stop("web")
    assert visitor.get(f"/{NAME}/").status_code == 502
    stack.start("web")
    stack.wait_until_healthy("web")

    assert "Internal Server Error: /residents/<id:resident_id>/details/" in stack.log("web")
    assert "refused" in stack.log("postgres")
    assert '"status":502' in stack.log("proxy")
    secrets = [
        resident.token,
        seed.PASSWORD,
        *((stack.folder / "passwords" / each).read_text() for each in ("postgres", "redis")),
    ]
    for name in stack.services:
        assert [word for word in (*NAME.lower().split(), *secrets) if word.lower() in stack.log(name).lower()] == [], (
            name
        )


def test_a_reader_on_another_machine_shares_no_folder_and_speaks_only_tls(stack, call, s3, tmp_path):
    bea = call(seed.move_in, "Bea")
    stack.stop("reader")
    stack.stop("web")
    stack.start("web", **s3.settings)
    eventually(s3.is_ready, "the S3 server")
    stack.wait_until_healthy("web")
    assert call(inside.send_a_clip, stack.address, bea.token) == (202, None)
    assert [key.partition("/")[0] for key in s3.stored()] == ["clips"]

    elsewhere = s3.settings | {"MIEN_DATA_DIR": str(tmp_path / "machine"), "MIEN_TRUSTED_CERTIFICATE": ""}
    authority, database = stack.folder / "data/tls/trusted.pem", stack.environment("web")["DATABASE_URL"]
    elsewhere["DATABASE_URL"] = f"{database}?sslmode=verify-full&sslrootcert={authority}"
    elsewhere["REDIS_URL"] = f"rediss://127.0.0.1:{stack.ports['6380']}/0?ssl_ca_certs={authority}"
    with pytest.raises(psycopg.OperationalError, match="no encryption"):
        psycopg.connect(database, sslmode="disable")
    doctor = stack.exec("reader", "mien", "doctor", **elsewhere).stdout.decode()
    assert [each for each in ("The bucket takes", "Redis answers", "PostgreSQL answers") if each not in doctor] == []
    stack.start("reader", **elsewhere)
    eventually(lambda: call(queries.clips_read, [bea.id]), "an observation")
    eventually(lambda: not s3.stored(), "the clip to be deleted")

    s3.bucket.Versioning().enable()
    assert b"The bucket keeps deleted clips" in stack.exec("reader", "mien", "doctor", **elsewhere).stdout
    with shell_of(stack.environment("web") | s3.settings) as desk:
        assert desk.submit(inside.use_the_store).result() == [b"a report", ["report"], FileNotFoundError]
        s3.process.kill()
        assert desk.submit(inside.use_the_store).result() == [OSError]
    assert call(inside.send_a_clip, stack.address, bea.token) == (503, "30")

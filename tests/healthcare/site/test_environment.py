import runpy
from contextlib import nullcontext

import pytest
from celery import Celery
from django.core.exceptions import ImproperlyConfigured
from kombu.exceptions import OperationalError

from harness.installation import free_port
from healthcare.operations.certificates import of_our_own
from healthcare.site import environment, settings
from tests import needs


@pytest.fixture
def settings_with(monkeypatch):
    def read(**variables):
        monkeypatch.setattr(environment, "_VARIABLES", type(environment._VARIABLES)(variables))
        return runpy.run_path(settings.__file__)

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "localhost/hunter2"),
        ("DATABASE_URL", "mysql://mien:hunter2@localhost/mien"),
        ("DATABASE_URL", "postgres://mien:hunter2/3@localhost/mien"),
        ("REDIS_URL", "localhost:6379"),
        ("MIEN_EMAIL_URL", "localhost"),
        ("MIEN_HEARTBEAT_URL", "localhost/hunter2"),
        ("MIEN_PUBLIC_ADDRESS", "localhost"),
        ("MIEN_PUSH_SERVICES", "http://push.example.org"),
        ("MIEN_PUSH_SERVICES", "https://*"),
        ("MIEN_PUSH_CONTACT", "mien@localhost"),
        ("MIEN_BEHIND_TLS_PROXY", "ture"),
        ("MIEN_MOST_CLIPS_WAITING", "lots"),
        ("MIEN_REPORTS_PER_CYCLE", "0"),
    ],
)
def test_a_value_that_cannot_be_used_is_named_and_not_quoted(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        settings_with(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_a_secret_may_start_with_a_dollar(settings_with):
    read = settings_with(MIEN_SECRET_KEY="$k", DATABASE_URL="postgres://mien@db/mien", MIEN_DATABASE_PASSWORD="$/ +p")
    assert (read["SECRET_KEY"], read["DATABASES"]["default"]["PASSWORD"]) == ("$k", "$/ +p")


def test_a_files_last_line_break_is_no_part_of_its_value_and_empty_means_unset(settings_with, tmp_path):
    (file := tmp_path / "heartbeat").write_text("http://localhost/ping\n")
    read = settings_with(MIEN_HEARTBEAT_URL_FILE=str(file), MIEN_MOST_CLIPS_WAITING="")
    assert (read["HEARTBEAT_URL"], read["MOST_CLIPS_WAITING"]) == ("http://localhost/ping", 500)


@pytest.mark.parametrize(
    ("host", "trusts", "connects"), [("localhost", 1, 1), ("localhost", 0, 0), ("127.0.0.1", 1, 0)]
)
def test_redis_over_tls_must_show_a_trusted_certificate_in_its_own_name(
    settings_with, tmp_path, host, trusts, connects
):
    made, port = of_our_own(tmp_path, ["localhost"]), free_port()
    tls = ["--tls-port", port, "--tls-cert-file", made.chain, "--tls-key-file", made.key, "--tls-auth-clients", "no"]
    app = Celery(set_as_current=False)
    address = f"rediss://{host}:{port}/0" + f"?ssl_ca_certs={made.trusted}" * trusts
    app.config_from_object(settings_with(REDIS_URL=address), namespace="CELERY")
    refused = nullcontext() if connects else pytest.raises(OperationalError, match="certificate verify failed")
    with needs.redis(*map(str, tls)), app.connection_for_write() as connection, refused:
        assert connection.ensure_connection(max_retries=0).connected


def test_a_sign_in_provider_needs_tls_and_all_its_settings(settings_with):
    client = {"MIEN_OIDC_CLIENT_ID": "mien", "MIEN_OIDC_CLIENT_SECRET": "hunter2"}
    assert settings_with(MIEN_OIDC_ISSUER="https://accounts.google.com", **client)["OIDC_NAME"] == "Google"
    for wrong in (
        client,
        {"MIEN_OIDC_ISSUER": "https://id.example"},
        client | {"MIEN_OIDC_ISSUER": "http://id.example"},
    ):
        with pytest.raises(ImproperlyConfigured, match="MIEN_OIDC_ISSUER"):
            settings_with(**wrong)

import pytest
from typer.testing import CliRunner

from devices import config_file, uplink
from devices.cli import app
from devices.config import SourceConfig
from devices.pairing import pair
from devices.wire import Paired
from recognition.errors import InputError

LOCAL, CODE = "http://127.0.0.1:8299", "ABCD-EFGH-IJKL"
SENSOR = '[[sensors]]\ntoken = "s3cret"\nreplay.paths = ["frames"]\n'


def load(folder, text, mode=0o600):
    path = folder / "agent.toml"
    path.write_text(text)
    path.chmod(mode)
    return config_file.load(path)


@pytest.mark.parametrize("server", ["https://mien.test", "http://127.0.0.1:8000", "http://localhost", "http://[::1]"])
def test_the_server_is_on_https_or_on_this_computer(tmp_path, server):
    config = load(tmp_path, f'server = "{server}"\n{SENSOR}')
    assert str(config.server) == f"{server}/"
    assert "s3cret" not in repr(config)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'server = "http://mien.test"\n{SENSOR}', "server: plain HTTP"),
        (f'server = "http://localhost.mien.test"\n{SENSOR}', "server: plain HTTP"),
        (f'server = "https://mien.test"\nspol = "x"\n{SENSOR}', "spol: Extra"),
        (f'server = "https://mien.test"\n{SENSOR}{SENSOR}', "same token"),
        (f'server = "https://mien.test"\n{SENSOR.replace("s3cret", "s3cret é")}', "sensors.0.token"),
        ("server = mien.test", "line 1"),
    ],
)
def test_a_wrong_file_is_refused_with_the_field_and_without_the_token(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"agent.toml: .*{cause}") as refusal:
        load(tmp_path, text)
    assert "s3cret" not in str(refusal.value)


def test_no_authority_is_loaded_for_a_server_on_plain_http(tmp_path):
    trust = uplink.trust_of(load(tmp_path, f'server = "{LOCAL}"\n{SENSOR}'))
    assert (trust.get_ca_certs(), trust.check_hostname) == ([], True)


def test_a_file_that_others_can_read_is_refused(tmp_path):
    with pytest.raises(InputError, match="chmod 600"):
        load(tmp_path, f'server = "https://mien.test"\n{SENSOR}', mode=0o644)


@pytest.mark.parametrize(("token", "advice"), [("", "Set MIEN_AGENT_TOKEN"), ("s3cret", "absent: there is no such")])
def test_the_command_stops_at_once_with_a_sentence(tmp_path, token, advice):
    arguments = ["replay", "http://127.0.0.1:8299", str(tmp_path / "absent")]
    result = CliRunner().invoke(app, arguments, env={"MIEN_AGENT_TOKEN": token})
    assert result.exit_code == 1
    assert advice in result.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["http://mien.test", CODE], "plain HTTP"),
        ([LOCAL, CODE + "-AAAA" * 4], "Begin its address with https://"),
        ([LOCAL, CODE[:-1]], "not a whole pairing code"),
        ([LOCAL, CODE, "--stdin=wide"], "stdin.width"),
        ([LOCAL, CODE, "--stdin=100x100"], "does not tell its sensor"),
        ([LOCAL, CODE, "--stdin=640x480"], "kinect1-raw, d405, d415"),
        ([LOCAL, CODE, "--stdin=640x480", "--serial=1"], "one source"),
        ([LOCAL, CODE, "--focal-px=500"], "knows its own calibration"),
    ],
)
def test_pairing_finds_a_slip_before_it_spends_the_code(tmp_path, arguments, advice):
    result = CliRunner().invoke(app, ["pair", *arguments], env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert (result.exit_code, advice in result.stderr, list(tmp_path.iterdir())) == (1, True, [])


def test_pairing_keeps_the_rooms_other_sensors_and_replaces_the_same_one(tmp_path, monkeypatch):
    answers = iter(Paired(sensor_id=number, name="S", token=f"t{index}") for index, number in enumerate((1, 2, 1)))
    monkeypatch.setattr(uplink, "redeem", lambda client, secret: next(answers))
    path = tmp_path / "agent.toml"
    for serial in ("chair", "bed", "spare"):
        pair(path, LOCAL, CODE, SourceConfig(realsense={"serial": serial}))
    assert [(each.realsense.serial, each.token) for each in config_file.load(path).sensors] == [
        ("bed", "t1"),
        ("spare", "t2"),
    ]
    with pytest.raises(InputError, match="other sensors"):
        pair(path, "http://localhost:8299", CODE, SourceConfig())


def test_a_pipe_that_is_described_anew_replaces_the_old_one(tmp_path, monkeypatch):
    answers = iter(Paired(sensor_id=number, name="S", token=f"t{number}") for number in (1, 2))
    monkeypatch.setattr(uplink, "redeem", lambda client, secret: next(answers))
    for sensor in (None, "d415"):
        pair(tmp_path / "agent.toml", LOCAL, CODE, SourceConfig(stdin={"width": 640, "height": 480, "sensor": sensor}))
    assert [each.stdin.sensor for each in config_file.load(tmp_path / "agent.toml").sensors] == ["d415"]


def test_running_before_pairing_says_to_pair(tmp_path):
    assert "mien-agent pair" in CliRunner().invoke(app, ["run"], env={"XDG_CONFIG_HOME": str(tmp_path)}).stderr

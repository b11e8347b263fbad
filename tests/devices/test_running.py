from types import SimpleNamespace

from devices.config import Config, checked
from devices.running import assembled
from recognition.faces.finder import Finder
from tests.devices.room import SCENE, START, View


def test_company_seen_by_one_sensor_holds_back_the_rooms_others(tmp_path, monkeypatch):
    views = iter([View(people=2), View(people=1)])
    monkeypatch.setattr(Finder, "load", lambda: SimpleNamespace(survey=lambda clip, false_heads: next(views)))
    sensors = [{"token": token, "replay": {"paths": ["frames"]}} for token in ("chair", "bed")]
    with assembled(checked(Config, {"server": "https://mien.test", "spool": tmp_path, "sensors": sensors})) as [
        chair,
        bed,
    ]:
        chair.privacy_filter.judge(SCENE, START)
        assert bed.privacy_filter.judge(SCENE, START) == ("several_people", None)

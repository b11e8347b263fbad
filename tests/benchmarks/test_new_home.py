from benchmarks import new_home
from healthcare.residents.resting import SAMPLES_NEEDED
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.training.labelled_faces import ACT_SHARES, SENSOR_SHARES


def test_the_shipped_network_learns_from_neither_its_sensor_nor_its_distress():
    kin = [sensor for name in SENSOR_SHARES if not (sensor := SENSOR_MODELS[name]).baseline_mm]
    ours = new_home.SENSOR
    assert not ours.baseline_mm
    assert ours.blur_px / ours.focal_px > 1.8 * max(each.blur_px / each.focal_px for each in kin)
    assert ours.eye_offset_mm[0] < min(each.eye_offset_mm[0] for each in kin) - 3  # Training varies it by 1 mm.
    assert set(new_home.RECORDED) - set(ACT_SHARES) == {"brace"}


def test_a_resting_face_has_as_many_clips_as_a_home_takes():
    assert new_home.RESTING_CLIPS == SAMPLES_NEEDED

import pytest

from recognition.errors import InputError
from recognition.evaluation.sweep import variants


def test_lists_can_be_swept():
    methods = variants("ldpp-dbn", ["dbn__hidden=[80,20],[40]"]).values()
    assert [method.classifier.hidden for method in methods] == [(80, 20), (40,)]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("reads=colour", "cannot change reads"),
        ("dbn__random_state=1,2", "follows from --method and --seed"),
        ("frames=10,20", "frames cannot be 20"),
        ("dbn__hidden=80,20", r"like 'dbn__hidden=\[80, 60, 20\]'"),
        ("mirrored=false", "It has: frames, max_learning_frames, mirror, relief__sigma_px"),
    ],
)
def test_a_setting_that_would_not_do_what_it_says_is_refused(setting, cause):
    with pytest.raises(InputError, match=cause):
        variants("ldpp-dbn", [setting])

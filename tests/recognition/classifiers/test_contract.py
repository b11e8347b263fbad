"""What every method in the catalogue must do. A new line there is tested here without more ado."""

import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks

from recognition.classifiers.catalogue import METHODS, method_named
from recognition.classifiers.method_model import Calibrated, MethodModel
from recognition.errors import InputError
from recognition.model_file import ModelFile

QUICK = {
    "frames": 2,
    "pca__n_components": 6,
    "ica__n_components": 6,
    "miq__n_features": 12,
    "loggabor__scales": 2,
    "hmm__iterations": 2,
    "dbn__pretraining_updates": 100,
    "dbn__tuning_updates": 100,
}
every_method = pytest.mark.parametrize("name", METHODS)


def toy_clips(reads, seed, classes=("sad", "happy", "fear")):
    """Noisy stripes, which run a different way for each class."""
    rng = np.random.default_rng(seed)
    rows, columns = np.mgrid[:64, :64]
    labels = np.arange(6 * len(classes)) % len(classes)
    stripes = np.sin(np.array([rows, columns, rows + columns]) / 1.2)[labels, None]
    heights = stripes + rng.normal(0, 0.2, (len(labels), 3, 64, 64))
    if reads == "depth":
        faces = np.where(rng.random(heights.shape) < 0.02, np.nan, 5 * heights - 20).astype(np.float32)
    else:
        faces = (heights[..., None] * (50, 20, -10) + 128).astype(np.uint8)
    return faces, np.take(classes, labels)


def quick(name):
    method = method_named(name)
    return method.set_params(**{key: value for key, value in QUICK.items() if key in method.get_params()})


@cache
def trained(name):
    return quick(name).fit(*toy_clips(METHODS[name].reads, seed=0))


@every_method
def test_it_reads_clips_that_it_has_not_seen(name):
    faces, labels = toy_clips(METHODS[name].reads, seed=1)
    untouched = faces.copy()
    assert trained(name).score(faces, labels) == 1
    np.testing.assert_array_equal(faces, untouched)


@every_method
@pytest.mark.parametrize("frames", [1, 25])
def test_any_clip_gets_probabilities_even_a_blank_one(name, frames):
    faces, _ = toy_clips(METHODS[name].reads, seed=1)
    clips = np.repeat(faces[:2, :1], frames, axis=1)
    clips[1] = np.nan if METHODS[name].reads == "depth" else 0
    probabilities = trained(name).predict_proba(clips)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_allclose(probabilities[:1], trained(name).predict_proba(clips[:1]), atol=1e-4)


@every_method
def test_a_clone_forgets_and_learns_the_same_again(name):
    fresh = clone(trained(name))
    assert not any(part.learnt() for part in fresh.parts.values())
    fresh.fit(*toy_clips(fresh.reads, seed=0))
    assert MethodModel(Calibrated(fresh)).version == MethodModel(Calibrated(trained(name))).version


@every_method
def test_it_comes_back_from_its_file_unchanged(name, tmp_path):
    model, (faces, _) = MethodModel(Calibrated(trained(name), 30)), toy_clips(METHODS[name].reads, seed=1)
    model.to_file().save(tmp_path / "model.npz")
    loaded = MethodModel.from_file(ModelFile.load(tmp_path / "model.npz"))
    assert (loaded.version, loaded.classes) == (model.version, ("fear", "happy", "sad"))
    np.testing.assert_allclose(*(each.predict(faces[0], None).probabilities for each in (loaded, model)), rtol=1e-5)


@every_method
def test_its_steps_follow_scikit_learns_conventions(name):
    assert is_classifier(METHODS[name])
    for kind, part in METHODS[name].parts.items():
        estimator_checks.check_no_attributes_set_in_init(kind, part)
        estimator_checks.check_get_params_invariance(kind, part)
        estimator_checks.check_parameters_default_constructible(kind, part)


@pytest.mark.parametrize("name", ["pca-lda-hmm", "ldpp-dbn", "lab-gabor"])
def test_two_classes_are_enough(name):
    method = quick(name).set_params(max_learning_frames=20)
    method.fit(*toy_clips(method.reads, seed=0, classes=("calm", "pain")))
    assert method.score(*toy_clips(method.reads, seed=1, classes=("calm", "pain"))) == 1


def test_steps_that_learn_from_some_clips_see_every_expression():
    """Every third clip would always be sad."""
    method = quick("pca-lda-hmm").set_params(max_learning_frames=12).fit(*toy_clips("depth", seed=0))
    assert method.score(*toy_clips("depth", seed=1)) == 1


def test_scikit_learn_can_search_a_methods_parameters():
    search = GridSearchCV(quick("ldp-hmm"), {"ldp__k": [2, 3]}, cv=2).fit(*toy_clips("depth", seed=0))
    assert search.best_score_ == 1
    assert search.best_estimator_.parts["ldp"].k == search.best_params_["ldp__k"]


def test_serving_imports_no_library_that_trains(tmp_path):
    for name in METHODS:
        MethodModel(Calibrated(trained(name))).to_file().save(tmp_path / f"{name}.npz")
    script = """
import sys, pathlib
from recognition.classifiers.method_model import MethodModel, ModelFile
models = [MethodModel.from_file(ModelFile.load(path)) for path in pathlib.Path(sys.argv[1]).iterdir()]
print(len(models), sorted({"torch", "sklearn", "hmmlearn"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output.strip() == f"{len(METHODS)} []"


@pytest.mark.parametrize("learnt_changes", [True, False])
def test_the_resting_face_cancels_what_is_the_persons_own(learnt_changes):
    faces, _ = toy_clips("depth", seed=1)
    method, flat = Calibrated(trained("ldpp-hmm")), np.full((64, 64), -20, np.float32)
    model = MethodModel(method, change=method) if learnt_changes else MethodModel(method, mean_face_mm=flat)
    model = MethodModel.from_file(model.to_file())
    sad, always_looks_happy = faces[0], 3 * np.nan_to_num(faces[1, 0] + 20)
    assert model.classes[model.predict(sad + always_looks_happy, None).probabilities.argmax()] == "happy"
    assert (
        model.classes[model.predict(sad + always_looks_happy, always_looks_happy - 20).probabilities.argmax()] == "sad"
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"ldpp__grid": "0"}, "ldpp__grid cannot be '0'"), ({"ldp__k": 3}, "no parameter 'ldp__k'.*ldpp__grid")],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        method_named("ldpp-dbn").set_params(**setting)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_damaged_file_is_refused_when_it_is_loaded():
    file = MethodModel(Calibrated(trained("ldpp-dbn"))).to_file()
    settings = {"face": file.manifest.settings["face"] | {"parts": [["os.system", {}]]}}
    for damaged in (
        replace(file, arrays={key: array for key, array in file.arrays.items() if key != "face.gda.support_"}),
        replace(file, arrays=file.arrays | {"face.pca.mean_": np.zeros(3)}),
        replace(file, arrays=file.arrays | {"face.dbn.biases0_": np.full(80, np.nan)}),
        replace(file, manifest=file.manifest.model_copy(update={"settings": settings})),
    ):
        with pytest.raises(InputError, match="'ldpp-dbn' cannot be used"):
            MethodModel.from_file(damaged)

"""A researcher's afternoon: train on recordings, read with the model, compare methods, and write a report."""

import csv
import json
import re
import runpy
import shlex
import shutil
import sys
from functools import partial

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from harness.installation import THIS_VERSION
from healthcare.operations.doctor import machine
from healthcare.site import settings as site_settings
from recognition.classifiers.catalogue import METHODS
from recognition.commands import app
from recognition.evaluation.simulated import Cast
from recognition.files.clips import write_clip
from recognition.files.colour import write_colour_clip
from recognition.model_file import ModelFile
from recognition.models import load_model
from recognition.simulation import shoots
from recognition.simulation.colour_camera import Lighting, film_colour
from recognition.simulation.complexion import Complexion
from recognition.simulation.people import Trait
from recognition.simulation.studio import Shot, film
from tests.needs import chromium

MARKUP = "<img src=x onerror=alert(1)>[red]"
ACTS = {"calm": "rest", "neutral": "rest", "surprise": "surprise"}
STRANGER = 4
QUICK = ("--method", "pca-hmm", "--folds", 2)


@pytest.fixture(scope="module")
def recordings(studio, tmp_path_factory):
    """Four people in `depth` and `colour`, and one more in `stranger`. Each clip has two frames."""
    root, rng = tmp_path_factory.mktemp("recordings"), np.random.default_rng(0)
    unhidden = (person for n in range(500) if (person := studio.person(n, elder=False)).traits == {Trait.BALD})
    for number, person in zip(range(STRANGER + 1), unhidden, strict=False):
        for label, act in ACTS.items():
            depth, colour = (root / kind / f"p{number}" / label / "1" for kind in ("depth", "colour"))
            shot = Shot(act=act, strength=1.3, distance_mm=700, frames=2, close_up=True)
            write_clip(film(rng, person, shot).clip, root / "stranger" / label if number == STRANGER else depth)
            if label != "calm" and number != STRANGER:
                write_colour_clip(film_colour(rng, person, Complexion.of(number), shot, Lighting.steady()), colour)
    (root / "depth/p0/surprise/broken.png").write_text("not a picture")
    np.save(root / "depth/p1/neutral/wall.npy", np.full((480, 640), 2000, np.uint16))
    (root / "depth/p1/neutral/camera.json").write_text('{"fx": 525, "fy": 525, "cx": 320, "cy": 240}')
    return root


def mien_fer(*arguments, exit_code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_model_trained_on_depth_reads_a_stranger(recordings, tmp_path):
    model, stranger = tmp_path / "home.npz", recordings / "stranger"
    training = mien_fer("train", recordings / "depth", "--resting", "Calm", "--folds", 2, "--out", model)
    assert "trained on 8 of 10 samples" in training.stdout
    assert training.stderr.count("broken.png: it is not a PNG") == training.stderr.count("wall.npy: no face") == 1
    assert "it would never see distress" in training.stderr
    assert "no class 'neutral'" not in training.stderr

    [reading] = lines(
        mien_fer("read", stranger / "surprise", "--model", model, "--resting", stranger / "calm", "--json")
    )
    assert (reading["expression"], reading["calibrated"]) == ("surprise", True)
    assert reading["probabilities"].keys() == {"neutral", "surprise"}


def test_the_page_leads_from_a_folder_to_the_readers_and_back(recordings, face_model, settings, monkeypatch, tmp_path):
    """Each command as it is printed, but for a smaller size. The four people above make up the numbers."""
    page = (THIS_VERSION.root / "docs/research/your-own-model.md").read_text("utf-8")
    smaller = {
        "simulate": "--people 1 --takes 1 --sensor kinect2",
        "train": "--folds 2 --set passes=8",
        "evaluate": "--json",
    }
    for clip in recordings.glob("depth/*/*/1"):
        label = {"calm": "rest", "surprise": "pain"}.get(clip.parts[-2], "neutral")
        shutil.copytree(clip, tmp_path / "more" / clip.parts[-3] / label / "1")
    (tmp_path / "ICT-FaceKit").symlink_to(face_model)
    monkeypatch.setattr(shoots, "Shot", partial(Shot, frames=2))
    monkeypatch.chdir(tmp_path)
    said, served = {}, []
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        match shlex.split(line.replace("$PWD", str(tmp_path))):
            case ["mien-fer", command, *options]:
                if command == "train":
                    shutil.copytree("more", "recordings", dirs_exist_ok=True)
                said[command] = mien_fer(command, *options, *smaller[command].split())
            case ["export", setting]:
                monkeypatch.setenv(*setting.split("="))
            case ["unset", name]:
                monkeypatch.delenv(name)
            case ["mien", "doctor"]:
                settings.RECOGNITION_MODEL = runpy.run_path(site_settings.__file__)["RECOGNITION_MODEL"]
                served += [str(finding) for finding in machine.model()]
            case _:
                pytest.fail(f"This test does not know how to run: {line}")

    ours, shipped = load_model("ours.npz").version, load_model().version
    assert re.search(r"Your recordings, % +shipped +new", said["train"].stdout)
    assert [result["method"] for result in lines(said["evaluate"])] == [shipped, ours]
    rows = csv.DictReader((tmp_path / "clips.csv").read_text().splitlines())
    assert [(row["model"], row["shown"]) for row in rows] == [
        (m, s) for m in (shipped, ours) for s in ("calm", "distress")
    ]
    assert [(ours in each, shipped in each) for each in served] == [(True, False), (False, True)]

    shutil.copytree("more/p0/pain", "renamed/Somebody/pain")
    shutil.copy(recordings / "stranger/calm/00.png", "renamed/Somebody/pain/1/02.png")
    shutil.copy(recordings / "stranger/calm/01.png", "renamed/Somebody/pain/1/03.png")
    shutil.copytree(recordings / "stranger/neutral", "renamed/P1/neutral/1")
    assert "learnt from p1, somebody," in mien_fer("evaluate", "renamed", "--model", "ours.npz", exit_code=2).stderr


def manifest_of(folder, rows):
    (manifest := folder / "samples.csv").write_text("\n".join(["path,person,expression", *rows]))
    return manifest


def test_a_model_names_nobody_and_does_not_know_people_by_what_it_could_not_use(recordings, tmp_path):
    clips = [*recordings.glob("depth/*/[ns]*/1"), recordings / "depth/p0/surprise/broken.png"]
    manifest = manifest_of(tmp_path, [f"{clip},Ada {clip.parts[-3]},{clip.parts[-2]}" for clip in clips])
    mien_fer("train", manifest, *QUICK, "--out", model := tmp_path / "m.npz")
    assert "ada p" not in ModelFile.load(model).manifest.model_dump_json().casefold()
    manifest = manifest_of(tmp_path, [f"{clips[-1]},Bo,neutral", f"{recordings}/stranger/neutral,Bo,neutral"])
    assert "1 clips of 1 person" in mien_fer("evaluate", manifest, "--model", model).stdout


def test_training_again_keeps_the_model_that_was_there(recordings, tmp_path):
    model, versions = tmp_path / "ours.npz", []
    for components in (2, 2, 3):
        options = ("--resting", "calm", *QUICK, "--set", f"pca__n_components={components}", "--out", model)
        said = mien_fer("train", recordings / "depth", *options).stdout
        versions.append(load_model(model).version)
    [kept] = tmp_path.glob("ours-*.npz")
    assert f"is kept as {kept}" in said
    assert load_model(kept).version == versions[0] == versions[1] != versions[2]


@pytest.mark.parametrize("command", ["train", "evaluate", "reproduce"])
def test_a_result_replaces_no_file_of_another_kind(recordings, tmp_path, command):
    manifest = manifest_of(tmp_path, [])
    assert "would be lost" in mien_fer(command, recordings / "depth", "--out", manifest, exit_code=2).stderr
    assert manifest.read_text() == "path,person,expression"


def test_a_label_that_a_model_lacks_can_be_scored_as_distress_and_copies_are_named(recordings, tmp_path):
    for name in ("1", "2"):
        shutil.copytree(recordings / "stranger/surprise", tmp_path / "clips/ann/Agitated" / name)
    command = ("evaluate", tmp_path / "clips", "--model", "network", "--json", "--out", tmp_path / "rows.csv")
    assert "give --resting or --distress" in mien_fer(*command, exit_code=2).stderr
    for _ in ("writes its rows", "replaces them"):
        result = mien_fer(*command, "--distress", "agitated")
    assert sum(lines(result)[0]["calm_or_distress"]["distress"].values()) == 2
    assert re.search("Agitated/2 is a copy of .*Agitated/1", result.stderr)


def test_fine_tuning_refuses_recordings_with_no_calm(recordings, tmp_path):
    options = ("--method", "network", "--resting", "neutral", "--distress", "calm", "--distress", "surprise")
    result = mien_fer("train", recordings / "depth", *options, "--out", tmp_path / "m.npz", exit_code=2)
    assert "Every usable sample shows distress" in result.stderr


def test_methods_lists_all_that_train_accepts():
    assert [line.split()[0] for line in mien_fer("methods").stdout.splitlines()] == ["network", *METHODS]


def test_a_model_keeps_which_of_its_labels_mean_distress(recordings, tmp_path):
    model, stranger = tmp_path / "home.npz", recordings / "stranger"
    options = ("--resting", "calm", "--method", "ldpp-hmm", "--folds", 2, "--out", model)
    assert (
        "no sample has that label"
        in mien_fer("train", recordings / "depth", *options, "--distress=ow", exit_code=2).stderr
    )
    assert "never see" not in mien_fer("train", recordings / "depth", *options, "--distress", "Surprise").stderr

    [reading] = lines(
        mien_fer("read", stranger / "surprise", "--model", model, "--resting", stranger / "calm", "--json")
    )
    assert reading["distress"] == reading["probabilities"]["surprise"] > 0.5


@pytest.mark.parametrize("method", ["lab-gabor", "grey-lbp-hmm"])
def test_a_model_trained_on_colour_reads_photos_and_videos(recordings, tmp_path, method):
    """Four people are too few for these methods to read a stranger, so the photo is of one of them."""
    model, photo, video = tmp_path / "model.npz", recordings / "colour/p2/surprise/1/01.png", tmp_path / "film.avi"
    mien_fer("train", recordings / "colour", "--method", method, "--out", model)
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"FFV1"), 10, (160, 160))
    for frame in [cv2.imread(str(photo))] * 10 + [np.zeros((160, 160, 3), np.uint8)] * 2:
        writer.write(frame)
    writer.release()

    result = mien_fer("read", photo, recordings / "stranger/calm", video, "--model", model, "--json", exit_code=1)
    readings = [(reading["status"], reading["expression"]) for reading in lines(result)]
    assert readings == [("read", "surprise"), ("error", None), ("read", "surprise"), ("no_face", None)]


def test_evaluate_tries_each_setting_by_person_and_repeats_itself(recordings):
    command = ("evaluate", recordings / "depth", "--resting", "calm", "--method", "ldp-hmm", "--set", "ldp__k=2,4")
    results = lines(mien_fer(*command, "--folds", 2, "--json"))
    assert [result["method"] for result in results] == ["ldp-hmm ldp__k=2", "ldp-hmm ldp__k=4"]
    assert "folds by person" in results[0]["measured_on"]
    assert lines(mien_fer(*command, "--folds", 2, "--json")) == results


def test_evaluate_tests_the_shipped_model_as_it_is(recordings, tmp_path):
    options = ("--resting", "calm", "--model", "ldpp-dbn", "--distress", "surprise", "--out", tmp_path / "rows.csv")
    [result] = lines(mien_fer("evaluate", recordings / "depth", *options, "--json"))
    assert [(sum(row.values()), row["unusable"]) for row in result["calm_or_distress"].values()] == [(5, 1), (5, 1)]
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [row["cause"] for row in rows if row["path"].endswith("wall.npy")] == ["no face."]
    assert sum(row["likeliest"] == row["expression"] for row in rows) == 8 * result["mean_recall"]
    assert result["clips"] == 8
    assert result["mean_recall"] >= 0.75


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--method", "svm"), "no method 'svm'. Most people want network"),
        (("--method", "network", "--set", "ldpp__grid=8"), "network has the parameters passes"),
        (("--method", "lab-gabor"), "No sample can be used as colour faces. If they are depth frames"),
        (("--set", "ldpp__grid"), "gives no value"),
        (("--resting", "asleep"), "is labelled 'asleep'"),
        (("--out", "."), "it is a folder"),
    ],
)
def test_train_names_what_is_wrong(recordings, options, cause):
    assert cause in mien_fer("train", recordings / "depth", *options, exit_code=2).stderr


def test_train_warns_of_a_model_that_is_no_better_than_chance_and_knows_no_calm(recordings, tmp_path):
    calm = sorted(clip for label in ("calm", "neutral") for clip in recordings.glob(f"depth/*/{label}/1"))
    rows = [f"{clip},{clip.parts[-3]},{'sad' if n % 2 else 'happy'}" for n, clip in enumerate(calm)]
    warnings = mien_fer("train", manifest_of(tmp_path, rows), *QUICK, "--out", tmp_path / "m.npz").stderr
    assert "not clearly above chance, 50%" in warnings
    assert "no class 'neutral'" in warnings


def test_a_missing_library_names_the_smaller_extra(recordings, monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    monkeypatch.delitem(sys.modules, "recognition.evaluation.report", raising=False)
    monkeypatch.delattr("recognition.evaluation.report", raising=False)
    assert "`learn` extra" in mien_fer("reproduce", recordings / "depth", exit_code=2).stderr


def test_reproduce_says_which_kind_of_sample_is_too_scarce(recordings, tmp_path):
    photo = recordings / "colour/p0/neutral/1/00.png"
    manifest = manifest_of(tmp_path, [f"{photo},p0,neutral"])
    result = mien_fer("reproduce", manifest, "--out", tmp_path / "report.html", exit_code=2)
    assert "The usable photos and videos are too few" in result.stderr


def test_show_keeps_its_picture_out_of_the_clip(recordings):
    clip = recordings / "stranger/surprise"
    assert "taken for a frame" in mien_fer("show", clip, "--out", clip / "shown.png", exit_code=2).stderr


def test_show_draws_three_panels_of_a_face_and_one_of_a_wall(recordings, tmp_path):
    mien_fer("show", recordings / "stranger/surprise", "--out", tmp_path / "face.png")
    wall = mien_fer("show", recordings / "depth/p1/neutral/wall.npy", "--out", tmp_path / "wall.png")
    assert "no face" in wall.stdout
    assert [cv2.imread(str(tmp_path / name)).shape[1] // 448 for name in ("face.png", "wall.png")] == [3, 1]


def test_the_report_has_every_experiment_and_needs_no_network(recordings, tmp_path):
    rows = [(clip, clip.parts[-3], clip.parts[-2]) for clip in sorted(recordings.glob("*/p?/*/1"))]
    rows = [(clip, "only one", MARKUP if label == "surprise" else label) for clip, _, label in rows]
    manifest = tmp_path / "samples.csv"
    manifest.write_text("path,person,expression\n<b>gone,x,neutral\n" + "\n".join(f"{a},{b},{c}" for a, b, c in rows))
    mien_fer("reproduce", manifest, "--resting", "calm", "--folds", 2, "--out", tmp_path / "report.html")

    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=chromium()).new_page(offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        text = page.locator("main").text_content()
        assert page.locator(".js-plotly-plot").count() == 3
        assert page.locator("main img, main b").count() == 0
        assert MARKUP in page.locator("#gda .legend").text_content()
        assert {*METHODS, "network"} <= set(page.locator("th[scope=row]").all_text_contents())
    assert not faults
    for words in (
        "not the papers' data",
        "96.67",
        "<b>gone",
        "Backpropagation alone",
        "“People kept apart” is left out",
    ):
        assert words in text


def test_a_cast_is_filmed_in_depth_and_under_two_lights(studio):
    cast = Cast(studio, people=1)
    (alone, against_rest), (steady, changed) = cast.depth_clips(), cast.photos()
    assert alone.faces.shape == against_rest.inputs.shape == (6, 10, 64, 64)
    assert np.nanmean(abs(against_rest.inputs[against_rest.expressions == "neutral"])) > 0.1  # A clip of its own.
    assert "fear" in steady.classes
    assert steady.expressions.tolist() == changed.expressions.tolist()
    assert abs(steady.faces.astype(int) - changed.faces).mean() > 5

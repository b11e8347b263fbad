"""Renders the sample clips that ship with Mien: `python -m recognition.simulation.samples FACE_MODEL_FOLDER`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from recognition import SAMPLES
from recognition.files.clips import write_clip
from recognition.simulation.bodies import Posture
from recognition.simulation.sensors import SENSOR_MODELS
from recognition.simulation.studio import HELD_OUT, Shot, Studio, film

SEATED = Shot(sensor=replace(SENSOR_MODELS["kinect2"], shape=(184, 168)), distance_mm=750, clutter=0)
CALM = ("rest", "neutral", "happy")
SITTERS = {
    "chair": (HELD_OUT + 1, replace(SEATED, yaw=8), (*CALM, "sad", "anger", "disgust", "surprise", "pain", "fear")),
    "bed": (HELD_OUT + 7, replace(SEATED, posture=Posture.LYING, pitch=-10, roll=35), CALM),
    "glasses": (HELD_OUT + 9, replace(SEATED, yaw=-12), CALM),
}


def render(face_model: Path) -> None:
    studio, rng = Studio.open(face_model, anny=False), np.random.default_rng(11)
    for name, (number, shot, clips) in SITTERS.items():
        for clip in clips:
            act = "rest" if clip == "neutral" else clip
            take = film(rng, studio.person(number, elder=True), replace(shot, act=act))
            write_clip(take.clip, SAMPLES / name / clip)


if __name__ == "__main__":
    typer.run(render)

"""What the simulated rooms' sensors see: the sample clips that ship with `recognition`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from healthcare.ingest import recogniser
from healthcare.operations.demo.cast import Character
from recognition import SAMPLES
from recognition.errors import InputError
from recognition.files.clips import read_clips


@cache
def resting_face(face: str) -> bytes:
    model, folder = recogniser.load(), SAMPLES / face / "rest"
    samples = [sample for clip in read_clips(folder) if (sample := model.resting_sample(clip))]
    if not samples:
        raise InputError(f"{folder}: no face can be made out in it. `mien-fer read` will say why.")
    return model.merge(samples)


def write_agent_file(path: Path, server: str, tokens: Mapping[Character, str]) -> None:
    lines = [f"server = {_toml(server)}", f"spool = {_toml(str(path.parent / 'spool'))}"]
    for character, token in tokens.items():
        if clips := [str(SAMPLES / character.face / clip) for clip in character.shows]:
            lines += ["[[sensors]]", f"token = {_toml(token)}", f"replay.paths = {_toml(clips)}"]
    path.touch(mode=0o600)
    path.write_text("\n".join(lines), encoding="utf-8")


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)

"""`mien-fer show`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from recognition.commands.options import DepthScale, FocalPx, Sensor
from recognition.commands.study import writable
from recognition.errors import InputError


def show(
    path: Annotated[Path, typer.Argument(help="A depth frame, or a folder of frames, of which the first is drawn.")],
    out: Annotated[Path, typer.Option(help="Where to save the PNG.")] = Path("shown.png"),
    sensor: Sensor = None,
    focal_px: FocalPx = None,
    depth_scale_mm: DepthScale = None,
) -> None:
    """Draw a depth frame in pseudo-colour, beside its aligned face and that face's LDPP map."""
    import cv2

    from recognition.faces.finder import Finder
    from recognition.faces.inspection import inspect
    from recognition.files.clips import read_clips
    from recognition.files.folders import blaming
    from recognition.illustration import illustrate

    if out.resolve() == path.resolve():
        raise InputError(f"The picture would replace {path}. Give another --out.")
    if out.resolve().parent == path.resolve():
        raise InputError(f"The picture would be taken for a frame of {path}. Give an --out in another folder.")
    clip = next(read_clips(path, sensor=sensor, focal_px=focal_px, depth_scale_mm=depth_scale_mm))
    finder, frame = Finder.load(), replace(clip, frames_mm=clip.frames_mm[:1])
    _, png = cv2.imencode(".png", illustrate(finder, frame))
    with blaming(writable(out)):
        out.write_bytes(png.tobytes())
    seen = inspect(finder, frame)
    why = (
        f" This frame would not be read: {(seen.reason or seen.status).replace('_', ' ')}."
        if seen.faces_mm is None
        else ""
    )
    typer.echo(f"Wrote {out}.{why}")

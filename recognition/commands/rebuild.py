"""`mien-fer rebuild`."""

import importlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from recognition.commands.options import FaceModelFolder, Seed, WithAnny


class Shipped(StrEnum):
    FINDER = "finder"
    NETWORK = "network"
    LDPP_DBN = "ldpp-dbn"
    REHEARSAL = "rehearsal"


def rebuild(
    name: Annotated[Shipped, typer.Argument(help="Which file. The others depend on the finder.")],
    face_model: FaceModelFolder,
    out: Annotated[Path | None, typer.Option(help="Where to save it.", show_default="over the shipped one")] = None,
    effort: Annotated[float, typer.Option(min=0.001, max=10, help="Scales the examples and the training.")] = 1,
    anny: WithAnny = True,
    seed: Seed = 0,
) -> None:
    """Train one of the shipped models again, on simulated people."""
    from recognition.files.folders import blaming
    from recognition.model_file import SHIPPED
    from recognition.simulation.studio import Studio

    out = out or SHIPPED / f"{name}.npz"
    training = importlib.import_module(f"recognition.training.{name.replace('-', '_')}")
    with blaming(out):
        out.parent.mkdir(parents=True, exist_ok=True)
    file = training.rebuild(Studio.open(face_model, anny=anny), seed, effort)
    with blaming(out):
        file.save(out)
    typer.echo(f"Saved {file.version} as {out}.")

"""What the commands have in common."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from recognition.camera import SENSORS
from recognition.errors import InputError

TRAINING_PACKAGES = {
    "hmmlearn",
    "jinja2",
    "onnx",
    "platformdirs",
    "plotly",
    "scipy",
    "sklearn",
    "threadpoolctl",
    "torch",
}

Sensor = Annotated[str | None, typer.Option(metavar="NAME", help=f"What took the frames: {', '.join(SENSORS)}.")]
FocalPx = Annotated[float | None, typer.Option(metavar="N", help="The focal length in pixels, for any other sensor.")]
DepthScale = Annotated[float | None, typer.Option(metavar="N", help="Millimetres for each step of a pixel's value.")]
FaceModelFolder = Annotated[Path, typer.Option("--face-model", metavar="FOLDER", help="A clone of ICT-FaceKit.")]
WithAnny = Annotated[bool, typer.Option(help="Draw every other person from the second face model, Anny.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]


def explaining(command: Callable[..., None]) -> Callable[..., None]:
    """End with a sentence, not a traceback, where the user can mend the cause."""

    @functools.wraps(command)
    def explained(*args: object, **kwargs: object) -> None:
        try:
            return command(*args, **kwargs)
        except InputError as error:
            message = str(error)
        except ModuleNotFoundError as error:
            if error.name not in TRAINING_PACKAGES:
                raise
            message = f"This command needs {error.name}. Install Mien with its `learn` extra."
        typer.echo(f"Error: {message}", err=True)
        raise typer.Exit(2)

    return explained

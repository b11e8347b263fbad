"""`mien-fer simulate`."""

import csv
from pathlib import Path
from typing import Annotated

import typer

from recognition.commands.options import FaceModelFolder, Seed, WithAnny
from recognition.errors import InputError

Span = tuple[float, float]


def simulate(
    out: Annotated[Path, typer.Argument(help="A new or empty folder, for person/expression/clip and clips.csv.")],
    face_model: FaceModelFolder,
    people: Annotated[int, typer.Option(min=1, max=10_000)] = 4,
    act: Annotated[
        list[str] | None,
        typer.Option(
            help="An expression, or an act such as rest, talk, sleep or cry. May be repeated.", show_default="all"
        ),
    ] = None,
    takes: Annotated[int, typer.Option(min=1, max=1000, help="Clips of each act by each person.")] = 1,
    elders: Annotated[bool | None, typer.Option("--elders/--young", show_default="both")] = None,
    sensor: Annotated[str, typer.Option(help="One that `read --sensor` takes, d415-vga or d435-hd.")] = "d415-vga",
    distance_mm: Annotated[Span, typer.Option(min=300, max=4500, metavar="LOW HIGH")] = (600, 1200),
    strength: Annotated[
        Span | None, typer.Option(min=0, max=1.5, metavar="LOW HIGH", show_default="each person's own")
    ] = None,
    yaw: Annotated[float, typer.Option(min=0, max=180, help="The most degrees to either side.")] = 25,
    pitch: Annotated[float, typer.Option(min=0, max=90, help="The most degrees up or down.")] = 15,
    lying: Annotated[float, typer.Option(min=0, max=1, help="The share of clips in bed.")] = 0.3,
    hands: Annotated[float, typer.Option(min=0, max=1, help="The share of clips with a hand at the face.")] = 0.05,
    colour: Annotated[bool, typer.Option("--colour", help="Film upright close-ups in colour instead.")] = False,
    anny: WithAnny = True,
    seed: Seed = 0,
) -> None:
    """Render depth clips of people who do not exist, and whom no shipped model was trained on."""
    import numpy as np

    from recognition.files.clips import write_clip
    from recognition.files.colour import write_colour_clip
    from recognition.files.folders import blaming
    from recognition.progress import track
    from recognition.simulation.acts import expression_of
    from recognition.simulation.colour_camera import Lighting, film_colour
    from recognition.simulation.complexion import Complexion
    from recognition.simulation.recipes import RECIPES
    from recognition.simulation.sensors import SENSOR_MODELS
    from recognition.simulation.shoots import Shoot
    from recognition.simulation.studio import HELD_OUT, Studio, film

    acts = act or list(RECIPES)
    for kind, names, known in (("act", acts, RECIPES), ("simulated sensor", [sensor], SENSOR_MODELS)):
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"There is no {kind} {unknown[0]!r}. Choose from {', '.join(known)}.")
    with blaming(out):
        if out.exists() and any(out.iterdir()):
            raise InputError("this folder is not empty. Give a new one.")
    studio = Studio.open(face_model, anny=anny)
    with blaming(out):
        out.mkdir(parents=True, exist_ok=True)

    shoot = Shoot(SENSOR_MODELS[sensor], distance_mm, strength, yaw, pitch, 0 if colour else lying, hands)
    first = HELD_OUT + seed * 10_000
    with (out / "clips.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["path", "person", "expression", "act", "age", "sex", "traits", *Shoot.COLUMNS])
        for number in track(range(first, first + people), "Simulating"):
            rng, person = np.random.default_rng([seed, number]), studio.person(number, elder=elders)
            about = [person.age_years, person.sex, "; ".join(sorted(person.traits))]
            for name, take in ((name, take) for name in dict.fromkeys(acts) for take in range(1, takes + 1)):
                shot = shoot.draw(rng, person, name)
                path = Path(f"p{number}", expression_of(name), f"{name}-{take}")
                if colour:
                    frames = film_colour(rng, person, Complexion.of(number), shot, Lighting.steady())
                    write_colour_clip(frames, out / path)
                else:
                    write_clip(film(rng, person, shot).clip, out / path)
                facts = [getattr(shot, column) for column in Shoot.COLUMNS]
                table.writerow([path.as_posix(), f"p{number}", expression_of(name), name, *about, *facts])
    clips = people * len(set(acts)) * takes
    typer.echo(f"Wrote {clips} clip{'s' * (clips != 1)} to {out}, listed in clips.csv.")

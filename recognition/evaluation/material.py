"""The faces of a reproduction: a researcher's own, or simulated ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from recognition.errors import InputError
from recognition.evaluation.dataset import Dataset
from recognition.evaluation.recordings import Loader, kind_of
from recognition.evaluation.simulated import Cast
from recognition.files.samples import Sample


@dataclass(frozen=True)
class Material:
    origin: str
    depth: Dataset | None
    against_rest: Dataset | None
    grey: Dataset | None
    photos: tuple[Dataset, Dataset] | None
    """Under steady lighting, and the same under changed lighting."""
    unusable: Sequence[str] = ()

    @classmethod
    def simulated(cls, cast: Cast) -> Self:
        return cls(str(cast), *cast.depth_clips(), cast.colour_clips(), cast.photos())

    @classmethod
    def recorded(
        cls, source: Path, samples: Sequence[Sample], at_rest: Sequence[Sample], loader: Loader, seed: int
    ) -> Self:
        kinds = {sample: kind_of(sample) for sample in samples}
        in_depth, in_colour = ([s for s in samples if kinds[s] == kind] for kind in ("depth", "colour"))
        depth = against_rest = colour = None
        with suppress(InputError):
            depth = loader.faces(in_depth, "depth")
            against_rest = loader.against_rest(in_depth, at_rest) if at_rest else None
        with suppress(InputError):
            colour = loader.faces(in_colour, "colour")
        if not depth and not colour:
            raise InputError(f"No sample in {source} can be used.")
        origin = f"They are the recordings in {source}."
        if colour:
            origin += " Changed lighting is imitated, by dimming, side-lighting and tinting the test faces."
        photos = (colour, _relit(colour, seed)) if colour else None
        return cls(origin, depth, against_rest, colour, photos, loader.unusable)


def _relit(dataset: Dataset, seed: int) -> Dataset:
    rng, width = np.random.default_rng(seed), dataset.faces.shape[-2]
    each = (len(dataset), 1, 1, 1, 1)
    sideways = 1 + rng.uniform(-0.25, 0.25, each) * np.linspace(-1, 1, width)[:, None]
    gain = rng.uniform(0.7, 1.1, each) * sideways * rng.normal(1, 0.03, (*each[:-1], 3))
    return replace(dataset, faces=np.clip(dataset.faces * gain.astype(np.float32), 0, 255).astype(np.uint8))

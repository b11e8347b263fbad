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
from recognition.evaluation.split import Split
from recognition.files.samples import Sample

Faces = dict[Split, tuple[Dataset, ...]]
"""For each protocol: a data set, then any variants of it. It is empty if there are no such faces."""


@dataclass(frozen=True)
class Material:
    origin: str
    depth: Faces
    against_rest: Faces
    grey: Faces
    photos: Faces
    """Under steady lighting, and the same under changed lighting."""
    unusable: Sequence[str] = ()

    @classmethod
    def simulated(cls, cast: Cast) -> Self:
        """Each protocol has a cast that suits it."""
        material = cls(str(cast), {}, {}, {}, {})
        for split, its in {Split.CLIP: cast.with_repeated_takes(), Split.PERSON: cast}.items():
            alone, against_rest = its.depth_clips()
            material.depth[split], material.against_rest[split] = (alone,), (against_rest,)
            material.grey[split], material.photos[split] = (its.colour_clips(),), its.photos()
        return material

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
        photos = _for_both(colour, _relit(colour, seed)) if colour else {}
        return cls(origin, _for_both(depth), _for_both(against_rest), _for_both(colour), photos, loader.unusable)


def _for_both(dataset: Dataset | None, *variants: Dataset) -> Faces:
    return dict.fromkeys((Split.CLIP, Split.PERSON), (dataset, *variants)) if dataset else {}


def _relit(dataset: Dataset, seed: int) -> Dataset:
    rng, width = np.random.default_rng(seed), dataset.faces.shape[-2]
    each = (len(dataset), 1, 1, 1, 1)
    sideways = 1 + rng.uniform(-0.25, 0.25, each) * np.linspace(-1, 1, width)[:, None]
    gain = rng.uniform(0.7, 1.1, each) * sideways * rng.normal(1, 0.03, (*each[:-1], 3))
    return replace(dataset, faces=np.clip(dataset.faces * gain.astype(np.float32), 0, 255).astype(np.uint8))

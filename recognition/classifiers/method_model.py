"""A trained method as a `Model`, and its place in a model file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, PositiveFloat, PositiveInt

from recognition.arrays import Floats
from recognition.classifiers import catalogue  # noqa: F401  Importing a step is what makes its kind known.
from recognition.classifiers.method import FaceKind, Method
from recognition.errors import InputError
from recognition.model_file import Manifest, ModelFile
from recognition.step import Array, Step, softmax

KIND = "method"
FACE_SHAPES: dict[FaceKind, tuple[int, ...]] = {"depth": (64, 64), "colour": (64, 64, 3)}


class Settings(BaseModel):
    reads: FaceKind
    frames: PositiveInt
    parts: list[tuple[str, dict[str, Any]]]
    temperature: PositiveFloat
    resting_temperature: PositiveFloat


def on_mean_face(faces_mm: Floats, resting_mm: Floats, mean_face_mm: Floats) -> Floats:
    """The person's change from rest, worn by the average person: how a method is given the resting face."""
    return faces_mm - resting_mm + mean_face_mm


@dataclass(frozen=True, eq=False)
class MethodModel:
    """The temperatures calibrate the method's scores, without and with a resting face.

    Only a method that was trained with resting faces has a `mean_face_mm`, and any other takes no notice of them.
    """

    method: Method
    temperature: float = 1.0
    resting_temperature: float = 1.0
    mean_face_mm: Floats | None = None

    @cached_property
    def version(self) -> str:
        return self.to_file().version

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.method.classes_.tolist())

    def probabilities(self, faces_mm: Array, resting_mm: Floats | None) -> Floats:
        temperature = self.temperature
        if resting_mm is not None and self.mean_face_mm is not None:
            faces_mm, temperature = on_mean_face(faces_mm, resting_mm, self.mean_face_mm), self.resting_temperature
        return softmax(self.method.decision_function(faces_mm[None])[0] / temperature)

    def to_file(self) -> ModelFile:
        method = self.method
        settings = Settings(
            reads=method.reads,
            frames=method.frames,
            parts=[(kind, part.get_params()) for kind, part in method.parts.items()],
            temperature=self.temperature,
            resting_temperature=self.resting_temperature,
        )
        arrays = {
            f"{kind}.{name}": array for kind, part in method.parts.items() for name, array in part.learnt().items()
        }
        if self.mean_face_mm is not None:
            arrays["mean_face_mm"] = self.mean_face_mm
        manifest = Manifest(
            kind=KIND, name=method.name, classes=self.classes, settings=settings.model_dump(mode="json")
        )
        return ModelFile(manifest, arrays)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        """Ends with a trial reading, so that a damaged file fails here and not on a resident's clip."""
        try:
            settings = Settings.model_validate(file.manifest.settings)
            *steps, classifier = (_restored(kind, params, file.arrays) for kind, params in settings.parts)
            method = Method(file.manifest.name, settings.reads, tuple(steps), classifier, settings.frames)
            method.classes_ = classifier.classes_
            model = cls(method, settings.temperature, settings.resting_temperature, file.arrays.get("mean_face_mm"))
            blank = np.zeros((1, *FACE_SHAPES[method.reads]), np.float32)
            if np.isfinite(model.probabilities(blank, blank[0])).sum() != len(model.classes):
                raise ValueError("it does not give each class a probability")
        except (ValueError, AttributeError, IndexError, TypeError) as error:
            raise InputError(f"The model {file.manifest.name!r} cannot be used ({error}). Train it again.") from error
        return model


def _restored(kind: str, params: dict[str, Any], arrays: dict[str, Array]) -> Any:
    if kind not in Step.kinds:
        raise ValueError(f"this Mien has no step {kind!r}")
    step = Step.kinds[kind]().set_params(**params)
    for key, array in arrays.items():
        owner, _, name = key.partition(".")
        if owner == kind and name.endswith("_") and not name.startswith("_"):
            setattr(step, name, array)
    return step

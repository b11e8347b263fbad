"""A trained method as a `Model`, and its place in a model file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, PositiveFloat, PositiveInt

from recognition.arrays import Floats
from recognition.classifiers import catalogue  # noqa: F401  Importing a step is what makes its kind known.
from recognition.classifiers.method import FaceKind, Method
from recognition.classifiers.model import Prediction
from recognition.clip import FRAMES_PER_CLIP
from recognition.errors import InputError
from recognition.model_file import Manifest, ModelFile
from recognition.reading import USUAL_DISTRESS
from recognition.step import Array, Step, softmax

KIND = "method"
FACE_SHAPES: dict[FaceKind, tuple[int, ...]] = {"depth": (64, 64), "colour": (64, 64, 3)}


@dataclass(frozen=True)
class Calibrated:
    """A trained method, and the divisor that makes its scores honest."""

    method: Method
    temperature: float = 1.0

    @property
    def moments(self) -> int:
        return FRAMES_PER_CLIP

    def probabilities(self, faces: Array) -> Floats:
        return softmax(self.method.decision_function(faces[None])[0] / self.temperature)


@dataclass(frozen=True, eq=False)
class MethodModel:
    """`face` reads a face as it is, and `change` the face less the person's resting face.

    A depth model that was trained without resting faces has no `change`. It puts the change on `mean_face_mm`, the
    mean of the faces that it learnt from, and reads that.
    """

    face: Calibrated
    change: Calibrated | None = None
    mean_face_mm: Floats | None = None
    other_distress: tuple[str, ...] = ()
    """Classes that are distress, though their names do not say so."""
    file: ModelFile | None = None
    """The one that it was loaded from."""

    @property
    def version(self) -> str:
        return self._file.version

    @property
    def distress_classes(self) -> tuple[str, ...]:
        return self._file.manifest.distress_classes

    @cached_property
    def _file(self) -> ModelFile:
        return self.file or self.to_file()

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.face.method.classes_.tolist())

    @property
    def reads(self) -> FaceKind:
        return self.face.method.reads

    @property
    def moments(self) -> int:
        return FRAMES_PER_CLIP

    def predict(self, faces_mm: Array, resting_mm: Floats | None) -> Prediction:
        if resting_mm is not None and self.change:
            return Prediction(self.change.probabilities(faces_mm - resting_mm))
        if resting_mm is not None and self.mean_face_mm is not None:
            return Prediction(self.face.probabilities(faces_mm - resting_mm + self.mean_face_mm))
        return Prediction(self.face.probabilities(faces_mm))

    def to_file(self) -> ModelFile:
        roles = {role: trained for role, trained in {"face": self.face, "change": self.change}.items() if trained}
        arrays = {
            f"{role}.{kind}.{name}": array
            for role, trained in roles.items()
            for kind, part in trained.method.parts.items()
            for name, array in part.learnt().items()
        }
        if self.mean_face_mm is not None:
            arrays["mean_face_mm"] = self.mean_face_mm
        settings: dict[str, Any] = {
            role: _Settings.of(trained).model_dump(mode="json") for role, trained in roles.items()
        }
        distress = tuple(name for name in self.classes if name in (*USUAL_DISTRESS, *self.other_distress))
        name = self.face.method.name
        manifest = Manifest(kind=KIND, name=name, classes=self.classes, distress=distress, settings=settings)
        return ModelFile(manifest, arrays)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        """Ends with trial readings, so that a damaged file fails here and not on a resident's clip."""
        try:
            change = _restore(file, "change") if "change" in file.manifest.settings else None
            model = cls(_restore(file, "face"), change, file.arrays.get("mean_face_mm"), file=file)
            blank = np.zeros((1, *FACE_SHAPES[model.reads]), np.float32)
            trials = (model.predict(blank, resting_mm).probabilities for resting_mm in (None, *blank))
            if any(np.isfinite(chances).sum() != len(model.classes) for chances in trials):
                raise ValueError("it does not give each class a probability")
        except (ValueError, AttributeError, LookupError, TypeError) as error:
            raise InputError(f"The model {file.manifest.name!r} cannot be used ({error}). Train it again.") from error
        return model


class _Settings(BaseModel):
    reads: FaceKind
    frames: PositiveInt
    parts: list[tuple[str, dict[str, Any]]]
    temperature: PositiveFloat

    @classmethod
    def of(cls, trained: Calibrated) -> Self:
        method = trained.method
        parts = [(kind, part.get_params()) for kind, part in method.parts.items()]
        return cls(reads=method.reads, frames=method.frames, parts=parts, temperature=trained.temperature)


def _restore(file: ModelFile, role: str) -> Calibrated:
    settings = _Settings.model_validate(file.manifest.settings[role])
    *steps, classifier = (_restore_step(file, role, kind, params) for kind, params in settings.parts)
    method = Method(file.manifest.name, settings.reads, tuple(steps), classifier, settings.frames)
    method.classes_ = classifier.classes_
    return Calibrated(method, settings.temperature)


def _restore_step(file: ModelFile, role: str, kind: str, params: dict[str, Any]) -> Any:
    if kind not in Step.kinds:
        raise ValueError(f"this Mien has no step {kind!r}")
    step = Step.kinds[kind]().set_params(**params)
    for key, array in file.arrays.items():
        owner, _, name = key.rpartition(".")
        if owner == f"{role}.{kind}" and name.endswith("_") and not name.startswith("_"):
            setattr(step, name, array)
    return step

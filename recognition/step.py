"""The one shape of every step of a method: scikit-learn's estimator conventions, without importing scikit-learn.

A step is a dataclass whose fields are its parameters. `fit` may import any library, and keeps what it learns as plain
arrays in attributes that end in an underscore. Applying the step needs only those, so a method is saved without
pickle and served without the libraries that trained it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from recognition.arrays import Floats
from recognition.errors import InputError

Array = NDArray[Any]


@dataclass
class Step(ABC):
    kinds: ClassVar[dict[str, type["Step"]]] = {}
    """Every kind of step by its name. A model file can name these and nothing else."""

    def __init_subclass__(cls) -> None:
        Step.kinds[cls.kind()] = cls

    @classmethod
    def kind(cls) -> str:
        return cls.__name__.lower()

    @abstractmethod
    def fit(self, x: Array, y: Array) -> Self: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Each value is checked against its field's type and converted to it, so it may come from a user as text."""
        types: dict[str, Any] = {field.name: field.type for field in fields(self)}
        for name, value in params.items():
            if name not in types:
                raise InputError(f"{self.kind()} has no parameter {name!r}. It has: {', '.join(types) or 'none'}.")
            try:
                setattr(self, name, TypeAdapter(types[name]).validate_python(value))
            except ValidationError as error:
                raise InputError(f"{self.kind()}__{name} cannot be {value!r}. {error.errors()[0]['msg']}.") from error
        return self

    def learnt(self) -> dict[str, Array]:
        return {name: np.asarray(value) for name, value in vars(self).items() if name.endswith("_")}


class Transformer(Step):
    """Works on frames: the first axis of `x` counts them, and `y` names the expression of each."""

    def fit(self, x: Array, y: Array) -> Self:
        return self

    @abstractmethod
    def transform(self, x: Array) -> Floats: ...

    def fit_transform(self, x: Array, y: Array) -> Floats:
        return self.fit(x, y).transform(x)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        learns = type(self).fit is not Transformer.fit
        return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags(), requires_fit=learns)


class Classifier(Step):
    """Works on clips: `x` is (clips, frames, ...), and `y` names the expression of each."""

    classes_: NDArray[np.str_]

    @abstractmethod
    def decision_function(self, x: Array) -> Floats:
        """(clips, classes) log-probabilities, each row up to a constant."""

    def predict(self, x: Array) -> NDArray[np.str_]:
        return np.asarray(self.classes_[self.decision_function(x).argmax(axis=1)])

    def predict_proba(self, x: Array) -> Floats:
        return softmax(self.decision_function(x))

    def score(self, x: Array, y: Array) -> float:
        return float(np.mean(self.predict(x) == y))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


def softmax(scores: Floats) -> Floats:
    scores = scores.astype(np.float64)
    return np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))


def as_rows(x: Array) -> Floats:
    """Each sample as one vector."""
    return x.reshape(len(x), -1).astype(np.float32, copy=False)

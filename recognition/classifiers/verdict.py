"""From probabilities to the model's final word."""

from collections.abc import Mapping, Sequence

from recognition.classifiers.model import Model, Prediction
from recognition.reading import Eyes, FoundFace, Reading, Reason, Status

# Distress or none is decided first, since a face may plainly show distress and yet lie between two kinds of it.
SURE_OF_DISTRESS, SURE_OF_CALM = 0.7, 0.65
SURE_OF_A_CALM_EXPRESSION = 0.45
SURE_OF_THE_EYES = 0.75


def final_word(chances: Mapping[str, float], distress_classes: Sequence[str]) -> tuple[str | None, float]:
    """The expression, or None in doubt, and the probability of distress."""
    distress = sum(chances[name] for name in distress_classes)
    if distress >= SURE_OF_DISTRESS:
        return max(distress_classes, key=chances.__getitem__), distress
    if 1 - distress >= SURE_OF_CALM and max(chances.values()) >= SURE_OF_A_CALM_EXPRESSION:
        return max(chances, key=chances.__getitem__), distress
    return None, distress


def verdict(model: Model, prediction: Prediction, faces: tuple[FoundFace, ...], *, calibrated: bool = False) -> Reading:
    chances = dict(zip(model.classes, prediction.probabilities.tolist(), strict=True))
    expression, distress = final_word(chances, model.distress_classes)
    return Reading(
        status=Status.READ if expression else Status.UNREADABLE,
        reason=None if expression else Reason.UNCERTAIN,
        expression=expression,
        probabilities={name: round(chance, 4) for name, chance in chances.items()},
        distress=round(float(distress), 4),
        eyes=_eyes(prediction.eyes_closed),
        faces=faces,
        calibrated=calibrated,
        model=model.version,
    )


def _eyes(closed: float | None) -> Eyes | None:
    if closed is None or max(closed, 1 - closed) < SURE_OF_THE_EYES:
        return None
    return Eyes.CLOSED if closed > 0.5 else Eyes.OPEN

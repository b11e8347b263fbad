"""From probabilities to the model's final word."""

from collections.abc import Sequence

from recognition.arrays import Floats
from recognition.reading import NEGATIVE, FoundFace, Reading, Reason, Status

# A false "distressed" costs more than any other mistake, so it needs more than to be the likeliest answer.
SURE_OF_NEGATIVE = 0.75
SURE_OF_OTHER = 0.45


def verdict(
    classes: Sequence[str], probabilities: Floats, *, model: str, faces: tuple[FoundFace, ...], calibrated: bool = False
) -> Reading:
    chances = dict(zip(classes, probabilities.tolist(), strict=True))
    likeliest = max(chances, key=chances.__getitem__)
    if likeliest in NEGATIVE:
        sure = sum(chances.get(name, 0) for name in NEGATIVE) >= SURE_OF_NEGATIVE
    else:
        sure = chances[likeliest] >= SURE_OF_OTHER
    return Reading(
        status=Status.READ if sure else Status.UNREADABLE,
        reason=None if sure else Reason.UNCERTAIN,
        expression=likeliest if sure else None,
        probabilities={name: round(chance, 4) for name, chance in chances.items()},
        faces=faces,
        calibrated=calibrated,
        model=model,
    )

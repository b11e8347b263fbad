"""Readings with no clip behind them, for the history of a simulated home."""

from recognition.reading import USUAL_DISTRESS, Reading, Status


def invented_reading(expression: str, confidence: float = 0.9, *, model: str, calibrated: bool = True) -> Reading:
    return Reading(
        status=Status.READ,
        expression=expression,
        probabilities={expression: confidence},
        distress=round(confidence if expression in USUAL_DISTRESS else 1 - confidence, 4),
        calibrated=calibrated,
        model=model,
    )

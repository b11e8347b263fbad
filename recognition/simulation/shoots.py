"""Ranges of conditions from which shots are drawn."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.random import Generator

from recognition.simulation.bodies import Posture
from recognition.simulation.people import Person
from recognition.simulation.sensors import SensorModel
from recognition.simulation.studio import Shot


@dataclass(frozen=True)
class Shoot:
    COLUMNS: ClassVar = ("strength", "distance_mm", "yaw", "pitch", "roll", "posture", "hand")

    sensor: SensorModel
    distance_mm: tuple[float, float]
    strength: tuple[float, float] | None
    """None leaves it to each person."""
    most_yaw: float
    most_pitch: float
    lying_share: float = 0.3
    hands_share: float = 0

    def draw(self, rng: Generator, person: Person, act: str) -> Shot:
        lying = rng.random() < self.lying_share
        return Shot(
            act=act,
            strength=round(_between(rng, self.strength) if self.strength else person.usual_strength(rng), 2),
            sensor=self.sensor,
            distance_mm=round(_between(rng, self.distance_mm)),
            yaw=round(rng.uniform(-self.most_yaw, self.most_yaw)),
            pitch=round(rng.uniform(-self.most_pitch, self.most_pitch)),
            roll=round(rng.uniform(-90, 90) if lying else rng.normal(0, 6)),
            posture=Posture.LYING if lying else Posture.SEATED,
            hand=str(rng.choice(["covering", "propping"])) if rng.random() < self.hands_share else None,
        )


def _between(rng: Generator, limits: tuple[float, float]) -> float:
    return rng.uniform(min(limits), max(limits))

"""Who lives and works in the simulated home. All of them are invented."""

from dataclasses import dataclass

HOME = "Linden House"
PASSWORD = "mien-demo"
STAFF = {"caregiver": "Amara Okafor", "clinician": "Dr Jonas Lind", "administrator": "Priya Nair"}
"""Names by role. Each signs in with the name of their role."""


@dataclass(frozen=True)
class Character:
    name: str
    unit: str
    room: str
    face: str
    """Whose sample clips stand in for them."""
    shows: tuple[str, ...] = ("neutral",)
    """The clips that their room replays. With none, their sensor has gone silent."""
    conditions: str = ""
    restless_evenings: bool = False
    declining: bool = False
    often_elsewhere: bool = False
    """When they are distressed, so that the pilot report advises moving their sensor."""
    days_here: int = 36
    treated_days_ago: int | None = None
    """When a change of medication eased their evenings."""
    dentures_days_ago: int | None = None
    """When new ones changed their face, and the resting face was taken again."""
    in_hospital_days_ago: range = range(0)
    proxy: tuple[str, str] = ("", "")
    """Who consented for them, and on what authority."""
    review_in_days: int = 150
    sensor_at_bed: bool = False
    """Whatever their clips show."""
    sedated: bool = False
    """By the change of medication, so that they look calmer, but with their eyes closed."""

    @property
    def place(self) -> str:
        return "bed" if self.face == "bed" or self.sensor_at_bed else "chair"


DISTRESSED = Character("Edith Marsh", "Garden", "3", "chair", ("pain",), restless_evenings=True, days_here=130)

CONTENT = ("neutral", "neutral", "happy")
RESIDENTS = (
    Character("Arthur Bell", "Garden", "1", "glasses", conditions="Parkinson's disease", sensor_at_bed=True),
    Character("Rosa Fontaine", "Garden", "2", "bed", CONTENT, review_in_days=6),
    DISTRESSED,
    Character("Kwame Mensah", "Garden", "4", "chair", CONTENT, sensor_at_bed=True),
    Character(
        "Ingrid Solberg", "Garden", "5", "bed", declining=True, days_here=70, proxy=("Nils Solberg", "Legal guardian")
    ),
    Character(
        "Tom Whitaker",
        "Garden",
        "6",
        "glasses",
        CONTENT,
        conditions="Upper dentures",
        days_here=50,
        dentures_days_ago=19,
    ),
    Character("Mei Tanaka", "Orchard", "11", "chair", ("happy", "neutral"), sensor_at_bed=True),
    Character(
        "Walter Kowalski",
        "Orchard",
        "12",
        "bed",
        conditions="Stroke: the left side of the mouth droops",
        in_hospital_days_ago=range(9, 13),
    ),
    Character("Fatima Rahman", "Orchard", "13", "glasses", restless_evenings=True, days_here=50, treated_days_ago=16),
    Character("George Pappas", "Orchard", "14", "chair", shows=()),
    Character(
        "Nora Quinn",
        "Orchard",
        "15",
        "glasses",
        CONTENT,
        restless_evenings=True,
        treated_days_ago=15,
        sedated=True,
        sensor_at_bed=True,
    ),
    Character("Luis Ortega", "Orchard", "16", "bed", often_elsewhere=True),
)

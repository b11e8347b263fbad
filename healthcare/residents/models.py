"""Rows name residents by id alone in `__str__`, which is what reaches logs and tracebacks."""

from functools import cached_property
from uuid import uuid4

from django.db import models
from django.db.models import Case, Count, OuterRef, Q, Subquery, Value, When
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.home.dated import Dated
from healthcare.home.models import FIRST_BERTH, Place, Room
from healthcare.residents.rules import Refusal, Weekly


class Resident(models.Model):
    name = models.CharField(_("name"), max_length=150)
    conditions = models.CharField(_("conditions that affect the face"), max_length=300, blank=True)
    born_on = models.DateField(_("date of birth"), null=True, blank=True)
    reference = models.CharField(_("reference"), max_length=50, blank=True, help_text="In the home's other records.")
    consent_version = models.UUIDField(
        default=uuid4, editable=False, help_text="New after each change to when they may be observed."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reference"],
                condition=~Q(reference=""),
                name="reference_is_unique",
                violation_error_message=_("Another resident has this reference."),
            ),
        ]

    def __str__(self) -> str:
        return f"resident {self.pk}"


class Stay(Dated):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="stays")
    room = models.ForeignKey(Room, models.PROTECT, related_name="stays")

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(fields=["resident"], condition=Q(ends_at=None), name="one_current_stay"),
        ]

    def __str__(self) -> str:
        return f"stay {self.pk}"

    @cached_property
    def bed(self) -> str:
        """Its name, if the room is shared. `queries.with_beds` fills this in for many stays at once."""
        return str(Stay.objects.filter(pk=self.pk).values_list(bed_name(stay=OuterRef("pk")), flat=True).get())

    @property
    def where(self) -> str:
        return self.room.with_bed(self.bed)


class Occupancy(Dated):
    """One place that a stay covers. It has dates of its own so that the database can keep a place to one resident."""

    stay = models.ForeignKey(Stay, models.CASCADE, related_name="occupancies")
    place = models.ForeignKey(Place, models.PROTECT, related_name="occupancies")

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(fields=["place"], condition=Q(ends_at=None), name="one_resident_a_place"),
        ]

    def __str__(self) -> str:
        return f"stay {self.stay_id} at place {self.place_id}"


def bed_name(**occupancy: object) -> Case:
    """For `annotate`, on rows with a `room`: the bed of the latest occupancy that matches, if the room has several."""
    rooms = Place.objects.values("room").annotate(berths=Count("name", distinct=True))
    held = Occupancy.objects.filter(place__room=OuterRef("room"), **occupancy).order_by("-starts_at", "-pk")
    name = Coalesce(NullIf(Subquery(held.values("place__name")[:1]), Value("")), Value(FIRST_BERTH))
    is_shared = Q(room__in=rooms.filter(berths__gt=1).values("room"))
    return Case(When(is_shared, then=name), default=Value(""), output_field=models.CharField())


class Consent(Dated):
    """Given by the resident, or by a named proxy. It ends when it is withdrawn; an overdue review only warns."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="consents")
    proxy_name = models.CharField(max_length=150, blank=True)
    proxy_authority = models.CharField(max_length=200, blank=True)
    for_room_mates_only = models.BooleanField(default=False, help_text="To a sensor in the room, but not on them.")
    review_on = models.DateField()
    reviewed_at = models.DateTimeField(null=True, blank=True)
    recorded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    held = models.BooleanField(default=False, help_text="It came from a backup, which may predate a withdrawal.")

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(
                fields=["resident"],
                condition=Q(ends_at=None),
                name="one_current_consent",
                violation_error_message=_("This resident already has a current consent."),
            ),
            models.CheckConstraint(
                condition=Q(proxy_name="", proxy_authority="") | (~Q(proxy_name="") & ~Q(proxy_authority="")),
                name="proxy_has_name_and_authority",
                violation_error_message=_("A proxy needs both a name and the authority on which they act."),
            ),
        ]

    def __str__(self) -> str:
        return f"consent {self.pk}"


class Exclusion(Dated):
    """A pause, an absence or a struck-out span. Only an absence can lack an end, and it has an expected one."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="exclusions", db_index=False)
    why = models.CharField(max_length=20)
    expected_back_at = models.DateTimeField(null=True, blank=True)

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.UniqueConstraint(fields=["resident"], condition=Q(ends_at=None), name="one_current_absence"),
            models.CheckConstraint(
                condition=Q(why=Refusal.AWAY.value, expected_back_at__isnull=False)
                | Q(why__in=[Refusal.PAUSED.value, Refusal.NOT_THE_RESIDENT.value], ends_at__isnull=False),
                name="exclusion_has_an_end_in_sight",
            ),
        ]
        indexes = [models.Index(fields=["resident", "ends_at"], name="exclusions_by_end")]

    def __str__(self) -> str:
        return f"exclusion {self.pk}"


class QuietHours(Dated):
    """A stored `Weekly`. It is dated, so that changing the hours does not change what was quiet last week."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="quiet_hours")
    weekdays = models.JSONField()
    from_time = models.TimeField()
    to_time = models.TimeField()

    def __str__(self) -> str:
        return f"quiet hours {self.pk}"

    @property
    def weekly(self) -> Weekly:
        return Weekly(self.weekdays, self.from_time, self.to_time)


class RestingFace(models.Model):
    """Biometric data: a resident's face at rest, in the format of `recognition.faces.resting`."""

    resident = models.OneToOneField(Resident, models.CASCADE, primary_key=True, related_name="resting_face")
    data = models.BinaryField()
    taken_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"resting face of resident {self.pk}"


class EarlierRestingFace(models.Model):
    """Biometric data: a resting face that was replaced. It is kept for a day, in case that was a mistake."""

    resident = models.OneToOneField(Resident, models.CASCADE, primary_key=True, related_name="earlier_resting_face")
    data = models.BinaryField()
    taken_at = models.DateTimeField()
    kept_until = models.DateTimeField()

    def __str__(self) -> str:
        return f"earlier resting face of resident {self.pk}"


class RestingFaceDate(models.Model):
    """When a resting face was taken. It outlives the face: readings on either side of it cannot be compared."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="resting_face_dates")
    taken_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"resting face date {self.pk}"


class Calibration(models.Model):
    """One try at taking a resting face, begun by someone who saw that the resident was calm."""

    class State(models.TextChoices):
        GATHERING = "gathering"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="calibrations")
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    starts_at = models.DateTimeField()
    deadline = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State, default=State.GATHERING)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["resident"], condition=Q(state="gathering"), name="one_calibration_at_a_time"
            ),
        ]

    def __str__(self) -> str:
        return f"calibration {self.pk}"


class Sample(models.Model):
    """What one clip adds to a calibration. Biometric data, kept only until the calibration ends."""

    calibration = models.ForeignKey(Calibration, models.CASCADE, related_name="samples")
    slot = models.DateTimeField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["calibration", "slot"], name="one_sample_a_slot")]

    def __str__(self) -> str:
        return f"sample {self.pk}"

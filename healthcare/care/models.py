from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.care.sampling import MOST_CHECKS_A_SHIFT, Budget
from healthcare.care.sight import Sight
from healthcare.home.dated import Dated
from healthcare.home.models import Unit
from healthcare.residents.models import Resident
from healthcare.timeline.models import Note


class Sign(models.TextChoices):
    PAIN = "pain", _("Pain")
    CRYING = "crying", _("Crying or low")
    FEAR = "fear", _("Frightened")
    AGITATION = "agitation", _("Agitated or angry")
    OTHER = "other", _("Other, or not sure")


class Finding(models.Model):
    """Distress that staff came upon by themselves."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="findings", db_index=False)
    at = models.DateTimeField(help_text="When they found it.")
    sign = models.CharField(max_length=20, choices=Sign)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    from_note = models.BooleanField(default=False, help_text="It stands for a pain note, and follows that note.")
    note = models.OneToOneField(Note, models.SET_NULL, null=True, blank=True, related_name="finding")
    sight = models.CharField(max_length=20, choices=Sight, help_text="Kept, since observations may not be.")
    lowered_the_bar = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(sign__in=Sign.values), name="sign_is_known"),
            models.CheckConstraint(condition=Q(sight__in=Sight.values), name="sight_is_known"),
        ]
        indexes = [models.Index(fields=["resident", "at"], name="findings_by_time")]

    def __str__(self) -> str:
        return f"finding {self.pk}"


class Pilot(Dated):
    """While it lasts, the ward asks for spot checks."""

    ends_at = models.DateTimeField()
    checks_by_day = models.PositiveSmallIntegerField(help_text="For each unit, in each of the two day shifts.")
    checks_by_night = models.PositiveSmallIntegerField()

    class Meta(Dated.Meta):
        constraints = [
            *Dated.Meta.constraints,
            models.CheckConstraint(
                condition=Q(checks_by_day__range=(1, MOST_CHECKS_A_SHIFT), checks_by_night__lte=MOST_CHECKS_A_SHIFT),
                name="a_few_checks_a_shift",
            ),
        ]

    def __str__(self) -> str:
        return f"pilot {self.pk}"

    @property
    def budget(self) -> Budget:
        return Budget(self.checks_by_day, self.checks_by_night)


class Answer(models.TextChoices):
    CALM = "calm", _("No distress seen")
    ASLEEP = "asleep", _("Asleep")
    DISTRESSED = "distressed", _("Looks distressed")
    NOT_SEEN = "not_seen", _("I could not see them")
    DECLINED = "declined", _("Not now")


SAW_THEM = (Answer.CALM, Answer.ASLEEP, Answer.DISTRESSED)


class SpotCheck(models.Model):
    """A request to look in on a resident. Who declined it is not kept."""

    pilot = models.ForeignKey(Pilot, models.CASCADE, related_name="checks")
    unit = models.ForeignKey(Unit, models.SET_NULL, null=True, related_name="+", help_text="Whose budget it took.")
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="spot_checks")
    asked_at = models.DateTimeField()
    at_night = models.BooleanField(default=False)
    stands_for_hours = models.FloatField(
        help_text="Its weight. It would give away Mien's reading, so no page shows it."
    )

    answer = models.CharField(max_length=20, choices=Answer, blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    sight = models.CharField(max_length=20, choices=Sight, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(stands_for_hours__gt=0), name="a_check_has_weight"),
            models.CheckConstraint(
                condition=Q(answer="", answered_at=None) | Q(answer__in=Answer.values, answered_at__isnull=False),
                name="an_answer_has_a_time",
            ),
        ]
        indexes = [models.Index(fields=["asked_at"], name="checks_by_time")]

    def __str__(self) -> str:
        return f"spot check {self.pk}"

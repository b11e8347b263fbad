from datetime import datetime, timedelta
from functools import cached_property

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.alerts.models import Alert
from healthcare.care.sampling import MOST_CHECKS_A_SHIFT, Budget
from healthcare.care.scales import HIGHEST, PAINAD, SELF_REPORT, Scale, ScaleKind, Score
from healthcare.care.sight import Sight
from healthcare.home.dated import Dated
from healthcare.home.models import Unit
from healthcare.residents.models import Resident, Stay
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


class PainPolicy(models.Model):
    """The home's scales, and the scores from which it checks again. Until one is saved, these defaults hold."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    recheck_after_minutes = models.PositiveSmallIntegerField(default=60)
    painad_threshold = models.PositiveSmallIntegerField(default=2)
    self_report_threshold = models.PositiveSmallIntegerField(default=4)
    other_name = models.CharField(max_length=40, blank=True)
    other_highest = models.PositiveSmallIntegerField(null=True, blank=True)
    other_threshold = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(id=1), name="one_pain_policy"),
            models.CheckConstraint(
                condition=Q(painad_threshold__range=(1, HIGHEST), self_report_threshold__range=(1, HIGHEST)),
                name="thresholds_are_on_their_scales",
            ),
        ]

    def __str__(self) -> str:
        return "pain policy"

    @property
    def thresholds(self) -> dict[Scale, int]:
        """By each scale that the home uses."""
        thresholds = {PAINAD: self.painad_threshold, SELF_REPORT: self.self_report_threshold}
        if self.other_name and self.other_highest and self.other_threshold:
            thresholds[Scale(ScaleKind.OTHER, self.other_name, self.other_highest)] = self.other_threshold
        return thresholds


class Assessment(models.Model):
    """A pain score. It keeps its scale and threshold as they were, since the home may change both."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="assessments", db_index=False)
    at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    alert = models.ForeignKey(Alert, models.SET_NULL, null=True, blank=True, related_name="assessments")
    scale = models.CharField(max_length=20, choices=ScaleKind)
    scale_name = models.CharField(max_length=40, blank=True)
    highest = models.PositiveSmallIntegerField()
    threshold = models.PositiveSmallIntegerField()
    total = models.PositiveSmallIntegerField()
    items = models.JSONField(default=list, blank=True, help_text="PAINAD's five, in order.")

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(scale__in=ScaleKind.values), name="scale_is_known"),
            models.CheckConstraint(condition=Q(total__lte=F("highest")), name="total_is_on_its_scale"),
        ]
        indexes = [models.Index(fields=["resident", "at"], name="assessments_by_time")]

    def __str__(self) -> str:
        return f"assessment {self.pk}"

    @classmethod
    def of(cls, score: Score, threshold: int, **visit: object) -> "Assessment":
        scale = {"scale": score.scale.kind, "scale_name": score.scale.name, "highest": score.scale.highest}
        return cls(threshold=threshold, total=score.total, items=list(score.items), **scale, **visit)

    @property
    def score(self) -> Score:
        return Score(Scale(self.scale, self.scale_name, self.highest), self.total, tuple(self.items))


class Result(models.TextChoices):
    RELIEVED = "relieved", _("Comfortable now")
    BETTER = "better", _("Better, but still in pain")
    NO_BETTER = "no_better", _("No better, or worse")
    ABSENT = "absent", _("Not done: they were away, or had left")


FOUND = (Result.RELIEVED, Result.BETTER, Result.NO_BETTER)
OVERDUE_AFTER = timedelta(minutes=15)
"""From when a recheck is due. Nobody can be at a bedside to the minute."""


class Timing(models.TextChoices):
    WAITING = "waiting", _("Still to do")
    OVERDUE = "overdue", _("Overdue")
    IN_TIME = "in_time", _("Done in time")
    LATE = "late", _("Done late")
    MISSED = "missed", _("Overdue when they went away")
    CANCELLED = "cancelled", _("They went away before it was overdue")


def timing_of(due_at: datetime, ended_at: datetime | None, result: str, now: datetime) -> Timing:
    is_late = (ended_at or now) > due_at + OVERDUE_AFTER
    if ended_at is None:
        return Timing.OVERDUE if is_late else Timing.WAITING
    if result == Result.ABSENT:
        return Timing.MISSED if is_late else Timing.CANCELLED
    return Timing.LATE if is_late else Timing.IN_TIME


class Recheck(models.Model):
    """A promise to look again at someone who was in pain. It is open until staff say how they are, or they go away."""

    class Why(models.TextChoices):
        ALERT = "alert", _("An alert was closed with pain.")
        SCORE = "score", _("A score reached the home's threshold.")
        STILL_IN_PAIN = "still_in_pain", _("They were still in pain at the last recheck.")

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="rechecks", db_index=False)
    why = models.CharField(max_length=20, choices=Why)
    alert = models.ForeignKey(Alert, models.SET_NULL, null=True, blank=True, related_name="rechecks")
    earlier = models.ForeignKey(Assessment, models.SET_NULL, null=True, blank=True, related_name="+")
    set_at = models.DateTimeField()
    due_at = models.DateTimeField()
    remind_at = models.DateTimeField(null=True, blank=True, help_text="Empty once it has ended, and after a restore.")
    reminders = models.PositiveIntegerField(default=0)

    ended_at = models.DateTimeField(null=True, blank=True)
    result = models.CharField(max_length=20, choices=Result, blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    later = models.ForeignKey(Assessment, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["resident"], condition=Q(ended_at=None), name="one_open_recheck"),
            models.CheckConstraint(
                condition=Q(ended_at=None, result="", by=None)
                | Q(ended_at__isnull=False, remind_at=None, result=Result.ABSENT)
                | Q(ended_at__isnull=False, remind_at=None, result__in=FOUND, by__isnull=False),
                name="rechecked_by_a_person_with_a_result",
            ),
        ]
        indexes = [models.Index(fields=["resident", "ended_at"], name="rechecks_by_end")]

    def __str__(self) -> str:
        return f"recheck {self.pk}"

    def timing(self, now: datetime) -> Timing:
        return timing_of(self.due_at, self.ended_at, self.result, now)

    @cached_property
    def stay(self) -> Stay:
        """Where they are now, so that it follows a move."""
        return Stay.objects.select_related("room__unit").filter(resident=self.resident_id).latest("pk")


class Help(models.TextChoices):
    REPOSITIONED = "repositioned", _("Repositioned")
    TOILET = "toilet", _("Toilet")
    DRINK_OR_FOOD = "drink_or_food", _("Drink or food")
    COMPANY = "company", _("Company")
    PAIN_RELIEF = "pain_relief", _("Pain relief given")
    NURSE_TOLD = "nurse_told", _("Nurse told")
    OTHER = "other", _("Something else")


class CareAction(models.Model):
    """One thing that staff did. Those that were saved together have the same time and words."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="actions", db_index=False)
    at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Help)
    text = models.CharField(max_length=500, blank=True)
    alert = models.ForeignKey(Alert, models.SET_NULL, null=True, blank=True, related_name="actions")
    recheck = models.ForeignKey(
        Recheck, models.SET_NULL, null=True, blank=True, related_name="actions", help_text="The one that followed."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(kind__in=Help.values), name="action_is_known")]
        indexes = [models.Index(fields=["resident", "at"], name="actions_by_time")]

    def __str__(self) -> str:
        return f"action {self.pk}"


class Comforts(models.Model):
    """A few lines on what comforts a resident, which their staff keep."""

    resident = models.OneToOneField(Resident, models.CASCADE, primary_key=True, related_name="+")
    text = models.CharField(max_length=500)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    written_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"comforts of resident {self.pk}"

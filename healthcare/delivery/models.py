import uuid

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.delivery import problems
from healthcare.delivery.levels import Level
from healthcare.home.models import Unit


class Channel(models.TextChoices):
    APPRISE = "apprise", _("Push, SMS or chat")
    EMAIL = "email", _("E-mail")
    WEBHOOK = "webhook", _("Webhook")
    PUSH = "push", _("Mien on the phone")


class TargetQuerySet(models.QuerySet["Target"]):
    def failing(self) -> "TargetQuerySet":
        """The phone in someone's pocket may be off while they are off duty, so it counts only when it is needed."""
        is_needed = ~Q(channel=Channel.PUSH) | Q(faults=True) | Q(user__duty__ends_at__gt=timezone.now())
        return self.filter(is_needed, failing_since__isnull=False)

    def to_stand_down(self, alert_id: int) -> "TargetQuerySet":
        """Of those that were called: each webhook, and each phone on which nothing has replaced the call yet."""
        messages = Delivery.objects.filter(alert=alert_id)
        calls = messages.filter(kind=Delivery.Kind.CALL, attempts__gt=0)
        news = messages.exclude(kind=Delivery.Kind.CALL).exclude(sent_at=None)
        showing = calls.filter(~Exists(news.filter(target=OuterRef("target"), pk__gt=OuterRef("pk"))))
        return self.filter(
            Q(channel=Channel.WEBHOOK, pk__in=calls.values("target"))
            | Q(channel=Channel.PUSH, pk__in=showing.values("target"))
        )

    def for_alerts(self) -> "TargetQuerySet":
        return self.filter(Q(user__is_active=True) | Q(level__gt=Level.NOBODY))

    def for_faults(self) -> "TargetQuerySet":
        return self.filter(faults=True).exclude(user__is_active=False)

    def proven(self) -> "TargetQuerySet":
        """Those that alerts go to, and from which someone has answered a test."""
        return self.for_alerts().filter(answered_at__isnull=False)


class Target(models.Model):
    """Where messages go: one caregiver's own phone while they are on duty, or something shared, at any hour."""

    name = models.CharField(max_length=100)
    channel = models.CharField(max_length=10, choices=Channel)
    address = models.CharField(max_length=1000, help_text="It may hold a password or a token, so it is never shown.")
    signing_key = models.CharField(max_length=60, blank=True, help_text="A webhook's, or a copy of the PushKey.")
    public_key = models.CharField(max_length=88, blank=True, help_text="A browser's, to encrypt for it.")
    auth_secret = models.CharField(max_length=24, blank=True, help_text="A browser's, to encrypt for it.")
    token_hash = models.CharField(max_length=64, blank=True, help_text="Of the cookie by which Mien knows a browser.")

    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="targets")
    level = models.PositiveSmallIntegerField(
        choices=Level, default=Level.NOBODY, help_text="A shared target is called from this level on."
    )
    unit = models.ForeignKey(
        Unit, models.CASCADE, null=True, blank=True, related_name="+", help_text="Empty for every unit."
    )
    faults = models.BooleanField(default=False, help_text="Whether it is told of faults.")

    answered_at = models.DateTimeField(null=True, blank=True, help_text="When a test was last answered.")
    busy_until = models.DateTimeField(default=timezone.now, help_text="Other senders leave it alone until then.")
    failing_since = models.DateTimeField(null=True, blank=True)
    confirm_by = models.DateTimeField(null=True, blank=True, help_text="When the receipt of a push is overdue.")
    error = models.CharField(max_length=200, blank=True, help_text="A Problem, and any detail after a colon.")
    failures = models.PositiveIntegerField(default=0)

    objects = TargetQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user=None) | Q(level=Level.NOBODY, unit=None), name="target_is_personal_or_shared"
            ),
        ]

    def __str__(self) -> str:
        return f"target {self.pk}"

    @property
    def problem(self) -> str:
        return problems.in_words(self.error)


class PushKey(models.Model):
    """The one key that signs every push (VAPID). Subscriptions are bound to it, so it is kept where backups have it."""

    key = models.CharField(max_length=60)

    def __str__(self) -> str:
        return "push key"


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def waiting(self) -> "DeliveryQuerySet":
        return self.filter(due_at__isnull=False)

    def not_known_lost(self) -> "DeliveryQuerySet":
        """A push service takes messages for a phone that shows none."""
        return self.exclude(received_at=None, target__channel=Channel.PUSH, target__failing_since__isnull=False)


class Delivery(models.Model):
    """The outbox: one message to one target. One that is neither due nor sent was overtaken, or given up."""

    class Kind(models.TextChoices):
        CALL = "alert.call"
        ANSWERED = "alert.answered"
        HELD = "alert.held"
        CLOSED = "alert.closed"
        RECHECK = "recheck.due"
        FAULT = "fault"
        TEST = "test"

    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="The same at each attempt.")
    target = models.ForeignKey(Target, models.SET_NULL, null=True, related_name="deliveries")
    target_name = models.CharField(max_length=100, help_text="For the alert's history, which outlives the target.")
    kind = models.CharField(max_length=20, choices=Kind)
    alert = models.ForeignKey("alerts.Alert", models.CASCADE, null=True, related_name="deliveries")
    recheck = models.ForeignKey("care.Recheck", models.CASCADE, null=True, related_name="deliveries")
    level = models.PositiveSmallIntegerField(choices=Level, default=Level.NOBODY)
    text = models.TextField(blank=True, help_text="Of a fault.")

    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField(null=True, help_text="When the phone confirmed a push.")

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(due_at=None) | Q(sent_at=None), name="sent_is_not_due")]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="waiting_deliveries")]

    def __str__(self) -> str:
        return f"delivery {self.pk}"

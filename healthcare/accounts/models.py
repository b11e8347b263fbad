from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from healthcare.home.models import Unit


class Role(models.TextChoices):
    CAREGIVER = "caregiver", _("caregiver")
    CLINICIAN = "clinician", _("clinician")
    ADMINISTRATOR = "administrator", _("administrator")


CARE_ROLES = (Role.CAREGIVER, Role.CLINICIAN)
"""The roles that may see how residents look. Running the home is no reason to."""


class User(AbstractBaseUser):
    username = models.CharField(
        _("user name"),
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": _("Someone already has this user name.")},
    )
    name = models.CharField(_("name"), max_length=150)
    email = models.EmailField(_("e-mail"), blank=True)
    language = models.CharField(max_length=10, blank=True, help_text="Empty for the home's.")
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise what is typed."""
        return super().normalize_username(username).lower()


class Membership(models.Model):
    """One role in one unit, or in every unit. A user may have several, and has no right that does not come from one."""

    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    unit = models.ForeignKey(Unit, models.CASCADE, null=True, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    senior = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "unit", "role"], name="membership_is_unique"),
            models.UniqueConstraint(fields=["user", "role"], condition=Q(unit=None), name="home_membership_is_unique"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="role_is_known"),
            models.CheckConstraint(
                condition=Q(senior=False) | Q(role="caregiver", unit__isnull=False), name="senior_is_a_units_caregiver"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.role} in unit {self.unit_id}"


class Link(models.Model):
    """Lets its holder choose the user's password, once. Without a user, it makes the first administrator."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    token_hash = models.CharField(max_length=64, unique=True)
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link {self.pk}"


class Identity(models.Model):
    """The account at the home's OpenID Connect provider with which someone may sign in."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    label = models.CharField(max_length=255, help_text="What the provider called it then. It is only ever shown.")
    connected_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="identity_is_one_persons")]

    def __str__(self) -> str:
        return f"identity {self.pk}"


class RecoveryCode(models.Model):
    """Stored as a hash, which django-otp's own static tokens are not."""

    user = models.ForeignKey(User, models.CASCADE, related_name="recovery_codes")
    code_hash = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"recovery code {self.pk}"


class PersonalToken(models.Model):
    """Lets a program read the history that its owner could export. It has no rights of its own."""

    user = models.ForeignKey(User, models.CASCADE, related_name="personal_tokens")
    name = models.CharField(max_length=60)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"personal token {self.pk}"


class Submission(models.Model):
    """A form that a browser has sent, and the reply that it got. Nothing that the server keeps can open that reply."""

    digest = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField()
    reply = models.BinaryField(null=True, help_text="Encrypted. Null until there is one, and empty once forgotten.")

    def __str__(self) -> str:
        return "submission"

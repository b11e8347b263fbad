from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _

from healthcare.home.models import Unit


class Role(models.TextChoices):
    CAREGIVER = "caregiver", _("caregiver")
    CLINICIAN = "clinician", _("clinician")
    ADMINISTRATOR = "administrator", _("administrator")


CARE_ROLES = (Role.CAREGIVER, Role.CLINICIAN)
"""The roles that may see how residents look. Running the home is no reason to."""


class User(AbstractBaseUser):
    username = models.CharField(_("user name"), max_length=150, unique=True)
    name = models.CharField(_("name"), max_length=150)
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    """One role in one unit. A user may have several, and has no right that does not come from one."""

    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "unit", "role"], name="membership_is_unique"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="role_is_known"),
        ]

    def __str__(self) -> str:
        return f"{self.role} in unit {self.unit_id}"

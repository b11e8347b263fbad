"""The groups of people that the route tables let in."""

from healthcare.accounts.models import Role

# "home" is an administrator of every unit. The three roles are held in the resident's unit alone.
ADMINISTRATORS = {"home", Role.ADMINISTRATOR}
CARE = {Role.CAREGIVER, Role.CLINICIAN}
CLINICIANS = {Role.CLINICIAN}
CONSENT_ROLES = ADMINISTRATORS | CLINICIANS
STAFF = ADMINISTRATORS | CARE
ANYONE = STAFF | {"sensor", "signed out", "password only"}
SIGNING_IN = STAFF | {"password only"}

from collections.abc import Sequence

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from healthcare.audit.constraints import AppendOnly


class Action(models.TextChoices):
    """Administrators read these, so none tells an alert from the rest of a care record."""

    VIEWED_WARD = "viewed_ward", _("Viewed the ward")
    VIEWED_CARE = "viewed_care", _("Viewed the care record")
    CHANGED_CARE = "changed_care", _("Added to the care record")
    CORRECTED_NOTE = "corrected_note", _("Corrected a note")
    REMOVED_NOTE = "removed_note", _("Removed a note")
    CHANGED_OWN_SENSITIVITY = "changed_own_sensitivity", _("Changed the resident's sensitivity")
    VIEWED_HANDOVER = "viewed_handover", _("Viewed the handover")
    VIEWED_TRENDS = "viewed_trends", _("Viewed a unit's trends")
    VIEWED_PILOT = "viewed_pilot", _("Viewed the pilot report")
    EXPORTED_PILOT = "exported_pilot", _("Exported the pilot report")
    EXPORTED = "exported", _("Exported the history")
    EXPORTED_PACK = "exported_pack", _("Exported an inspection pack")
    EXPORTED_AUDIT = "exported_audit", _("Exported the audit log")
    DOWNLOADED_EXPORT = "downloaded_export", _("Downloaded an export")
    READ_BY_TOKEN = "read_by_token", _("Read the history with a personal token")

    VIEWED_RESIDENTS = "viewed_residents", _("Viewed the list of residents")
    VIEWED_STAY = "viewed_paperwork", _("Viewed the stay and consent")
    ADMITTED = "admitted", _("Admitted")
    IMPORTED = "imported", _("Admitted by import")
    CHANGED_DETAILS = "changed_details", _("Changed the details")
    MOVED = "moved", _("Moved")
    MARKED_AWAY = "marked_away", _("Marked as away")
    MARKED_BACK = "marked_back", _("Marked as back")
    DISCHARGED = "discharged", _("Discharged")
    ERASED = "erased", _("Erased")

    RECORDED_CONSENT = "recorded_consent", _("Recorded a consent")
    REVIEWED_CONSENT = "reviewed_consent", _("Reviewed the consent")
    RELEASED_CONSENT = "released_consent", _("Confirmed the consent after a restore")
    WITHDREW_CONSENT = "withdrew_consent", _("Recorded a withdrawal")
    PAUSED = "paused", _("Paused")
    RESUMED = "resumed", _("Ended a pause")
    CHANGED_QUIET_HOURS = "changed_quiet_hours", _("Changed the quiet hours")
    STRUCK_OUT = "struck_out", _("Struck out a span")

    SIGNED_IN = "signed_in", _("Signed in")
    FAILED_SIGN_IN = "failed_sign_in", _("Failed to sign in")
    SIGNED_OUT = "signed_out", _("Signed out")
    SET_PASSWORD = "set_password", _("Set their password")
    SET_SECOND_FACTOR = "set_second_factor", _("Set up an authenticator app")
    USED_RECOVERY_CODE = "used_recovery_code", _("Used a recovery code")
    CONNECTED_ACCOUNT = "connected_account", _("Connected their work account")
    DISCONNECTED_ACCOUNT = "disconnected_account", _("Disconnected the work account of")
    PROVIDER_VOUCHED = "provider_vouched", _("Was identified by")
    PROVIDER_SAW_TWO_FACTORS = "provider_saw_two_factors", _("Was identified with a second factor by")
    MADE_TOKEN = "made_token", _("Made a personal token")
    REVOKED_TOKEN = "revoked_token", _("Revoked a personal token")
    BEGAN_DUTY = "began_duty", _("Started their duty")
    ENDED_DUTY = "ended_duty", _("Ended their duty")
    INVITED = "invited", _("Invited")
    CHANGED_STAFF = "changed_staff", _("Changed the details or roles of")
    ISSUED_LINK = "issued_link", _("Made a password link for")
    REMOVED_SECOND_FACTOR = "removed_second_factor", _("Removed the authenticator app of")
    UNLOCKED = "unlocked", _("Unlocked")
    DEACTIVATED = "deactivated", _("Deactivated")
    REACTIVATED = "reactivated", _("Reactivated")

    CHANGED_HOME = "changed_home", _("Changed the home's name, time zone or language")
    CHANGED_BUILDING = "changed_building", _("Changed units or rooms")
    CHANGED_RETENTION = "changed_retention", _("Set how long records are kept")
    CHANGED_SENSITIVITY = "changed_sensitivity", _("Set the home's sensitivity and silent trial")
    CHANGED_PAIN_SCALES = "changed_pain_scales", _("Set the pain scales, thresholds and time to recheck")
    PLANNED_PILOT = "planned_pilot", _("Started or changed a pilot")
    ENDED_PILOT = "ended_pilot", _("Ended the pilot")
    REGISTERED_SENSOR = "registered_sensor", _("Registered a sensor")
    RENAMED_SENSOR = "renamed_sensor", _("Renamed a sensor")
    CHANGED_CAMERA = "changed_camera", _("Found that a sensor's camera had changed")
    MOVED_SENSOR = "moved_sensor", _("Moved a sensor")
    UNPAIRED_SENSOR = "unpaired_sensor", _("Revoked a sensor's token, to pair it again")
    CHECKED_SENSOR = "checked_sensor", _("Checked a sensor's placement")
    LIMITED_SENSOR = "limited_sensor", _("Changed a sensor's watched zone")
    RETIRED_SENSOR = "retired_sensor", _("Retired a sensor")
    BACKED_UP = "backed_up", _("Made a backup")
    RESTORED = "restored", _("Restored the backup of")
    REVIEWED_RESTORE = "reviewed_restore", _("Reviewed phones, sensors and staff after a restore")
    CONFIRMED_DATE = "confirmed_date", _("Confirmed the server's date")
    OFFERED_SCREEN_CODE = "offered_screen_code", _("Made a pairing code for a wall screen")
    CHANGED_SCREEN = "changed_screen", _("Changed a wall screen")
    REMOVED_SCREEN = "removed_screen", _("Removed a wall screen")
    SET_TARGET = "set_target", _("Added or changed a phone")
    REMOVED_TARGET = "removed_target", _("Removed a phone")
    ANSWERED_TEST = "answered_test", _("Answered a test alert")
    NUMBERED_THE_LOG = "numbered_the_log", _("Replaced typed names in this log by numbers. Entries changed:")
    VIEWED_AUDIT = "viewed_audit", _("Viewed the audit log")


def actions() -> Sequence[tuple[str, object]]:
    """As a function, so that a new action needs no migration."""
    return Action.choices


class Entry(models.Model):
    """It outlives an erasure, so it knows a resident only by id. So too a sensor, which may bear their name."""

    at = models.DateTimeField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Empty for Mien's own upkeep, and for the command line.",
    )
    action = models.CharField(max_length=30, choices=actions)
    resident_id = models.BigIntegerField(null=True)
    unit_id = models.BigIntegerField(null=True, help_text="Whose residents were shown together, or held an erased one.")
    detail = models.TextField(blank=True)

    class Meta:
        constraints = [AppendOnly(name="audit_is_append_only")]
        indexes = [
            models.Index(fields=["at"], name="audit_by_time"),
            models.Index(fields=["user", "at"], name="audit_by_user"),
            models.Index(fields=["resident_id", "at"], name="audit_by_resident"),
            models.Index(fields=["unit_id", "at"], condition=models.Q(unit_id__isnull=False), name="audit_by_unit"),
            models.Index(fields=["resident_id"], condition=models.Q(action="erased"), name="audit_of_erasures"),
        ]

    def __str__(self) -> str:
        return f"audit entry {self.pk}"

from django.db import transaction

from healthcare.ingest.services import discard_clips_of
from healthcare.residents.models import Resident
from healthcare.residents.resting import erase_resting_face
from healthcare.residents.services import end_consent, end_stay, lock


@transaction.atomic
def withdraw_consent(resident: Resident) -> None:
    """Capture stops with each sensor's next report. Waiting clips and the resting face go now; history stays."""
    lock(resident.pk)
    end_consent(resident)
    discard_clips_of(resident)
    erase_resting_face(resident)


@transaction.atomic
def discharge(resident: Resident) -> None:
    """The consent ends with the stay, so a resident who returns is asked again."""
    withdraw_consent(resident)
    end_stay(resident)

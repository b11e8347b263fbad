from django.db import transaction

from healthcare.accounts.models import User
from healthcare.home.models import Home
from healthcare.home.queries import the_home
from healthcare.home.services import save_home
from healthcare.residents.models import Resident
from healthcare.residents.services import lock_to_change_consent
from healthcare.timeline import summaries


@transaction.atomic
def change_home(home: Home, *, by: User) -> None:
    """Daily summaries are of local days, so another time zone has them all counted again. It moves quiet hours too."""
    old_zone = the_home().time_zone
    save_home(home, by=by)
    if home.time_zone != old_zone:
        for resident_id in Resident.objects.values_list("pk", flat=True):
            lock_to_change_consent(resident_id)
            summaries.recount_every_day(resident_id)

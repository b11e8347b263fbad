"""Without `by`, these act for whoever has the server's command line, who may use every unit."""

from collections.abc import Sequence

from django.db import transaction

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import runs_the_home, units_of
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.models import Place, Room, Unit
from healthcare.home.services import lock_home
from healthcare.residents.models import Resident
from healthcare.residents.services import create_stays
from healthcare.workflows.importing.plan import Plan, make_plan
from healthcare.workflows.importing.table import SheetRow


def preview(rows: Sequence[SheetRow], *, order: str = "", by: User | None = None) -> Plan:
    only = None if by is None or runs_the_home(by) else set(units_of(by, Role.ADMINISTRATOR))
    return make_plan(rows, order=order, only=only)


@transaction.atomic
def carry_out(rows: Sequence[SheetRow], *, order: str = "", by: User | None = None) -> Plan:
    """All or nothing: if any row has a fault, the plan that is returned was not carried out."""
    lock_home()
    plan = preview(rows, order=order, by=by)
    if plan.faulty:
        return plan
    Unit.objects.bulk_create(plan.building.new_units)
    Room.objects.bulk_create(plan.building.new_rooms)
    if Place.objects.bulk_create(plan.building.new_places):
        audit.record(by, Action.CHANGED_BUILDING)
    entries = [each.entry for each in plan.new]
    residents = Resident.objects.bulk_create(
        Resident(name=each.name, conditions=each.conditions, born_on=each.born, reference=each.reference)
        for each in entries
    )
    create_stays([(resident, each.berth, each.since) for resident, each in zip(residents, plan.new, strict=True)])
    audit.record_each(by, Action.IMPORTED, [resident.pk for resident in residents])
    return plan

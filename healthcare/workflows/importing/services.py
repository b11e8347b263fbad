"""Without `by`, these act for whoever has the server's command line, who may use every unit."""

from django.db import transaction

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import runs_the_home, units_of
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.models import Place, Room, Unit
from healthcare.home.services import lock_home, name_first_berths
from healthcare.residents.models import Resident
from healthcare.residents.services import create_stays
from healthcare.workflows.importing.plan import Answers, Plan, make_plan
from healthcare.workflows.importing.table import Table


def preview(table: Table, answers: Answers, *, by: User | None = None) -> Plan:
    only = None if by is None or runs_the_home(by) else set(units_of(by, Role.ADMINISTRATOR))
    return make_plan(table, answers, only=only)


@transaction.atomic
def carry_out(table: Table, answers: Answers, *, by: User | None = None) -> Plan:
    """All or nothing: the plan that is returned was carried out only if it is sound."""
    lock_home()
    plan = preview(table, answers, by=by)
    if not plan.is_sound:
        return plan
    Unit.objects.bulk_create(plan.building.new_units)
    Room.objects.bulk_create(plan.building.new_rooms)
    name_first_berths([bed.room for bed in plan.building.added_beds])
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

from dataclasses import dataclass
from datetime import datetime

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import units_of
from healthcare.faults.models import REMEDIES, Fault, FaultKind
from healthcare.faults.services import current_in


@dataclass(frozen=True)
class FaultGroup:
    kind: FaultKind
    faults: list[Fault]

    @property
    def since(self) -> datetime:
        return min(fault.starts_at for fault in self.faults)

    @property
    def remedy(self) -> str:
        return str(REMEDIES[self.kind])


def fault_groups_for(user: User) -> list[FaultGroup]:
    current = current_in(units_of(user, *Role))
    groups = (FaultGroup(kind, [fault for fault in current if fault.kind == kind]) for kind in FaultKind)
    return [group for group in groups if group.faults]

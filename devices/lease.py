from dataclasses import dataclass
from datetime import datetime

from devices.wire import Permission


@dataclass(frozen=True)
class Lease:
    """The server's latest permission, by the agent's own clock. It counts from the asking, so it never runs long."""

    permission: Permission
    asked_at: datetime

    def allows(self, at: datetime) -> bool:
        return self.permission.allows(after=at - self.asked_at)

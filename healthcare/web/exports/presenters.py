from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from healthcare.exports.models import Format, Job
from healthcare.exports.rules import KEPT_FOR
from healthcare.exports.tables import TABLES

_LONG_WAIT = timedelta(minutes=2)


@dataclass(frozen=True)
class JobStatus:
    job: Job
    now: datetime

    @property
    def what(self) -> str:
        kind = self.job.get_format_display()
        return kind if self.job.format == Format.PDF else f"{kind}: {TABLES[self.job.table].title}"

    @property
    def is_unfinished(self) -> bool:
        return self.job.state in Job.UNFINISHED

    @property
    def kept_until(self) -> datetime:
        return self.job.asked_at + KEPT_FOR

    @property
    def trouble(self) -> str:
        match self.job.state:
            case Job.State.FAILED:
                return _("It could not be made. Try again. If it fails again, the server's log says why.")
            case Job.State.TOO_SLOW:
                return _("It took too long, and was stopped. Choose fewer days.")
            case Job.State.OUTDATED:
                return _("It was deleted, because history in it was struck out or erased. Make it again.")
            case Job.State.WAITING if self.now - self.job.asked_at > _LONG_WAIT:
                return _("Others are ahead of it, or the worker that makes exports has stopped.")
        return ""


@dataclass(frozen=True)
class JobList:
    jobs: list[Job]
    now: datetime

    @property
    def items(self) -> list[JobStatus]:
        return [JobStatus(job, self.now) for job in self.jobs]

    @property
    def unfinished(self) -> int:
        return sum(job.state in Job.UNFINISHED for job in self.jobs)

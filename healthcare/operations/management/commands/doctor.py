from typing import Any

from django.core.management.base import CommandError

from healthcare.operations.management import MienCommand


class Command(MienCommand):
    help = "Say what is wrong with this installation, and how to mend it. Run it as the server's user."

    def handle(self, **options: Any) -> None:
        from healthcare.operations.doctor import examine
        from healthcare.operations.doctor.result import Verdict

        wrong = 0
        for subject, result in examine():
            self.stdout.write(f"{result.verdict:<7}{subject:<13}{result.what}")
            if result.remedy:
                self.stdout.write(f"{'':<20}{result.remedy}")
            wrong += result.verdict is Verdict.WRONG
        if wrong:
            raise CommandError(f"Things to mend: {wrong}.")

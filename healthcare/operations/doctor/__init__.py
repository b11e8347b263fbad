"""`mien doctor`. Each check says what it found and, if that is wrong, how to mend it. None changes the installation."""

from collections.abc import Callable, Iterator

from healthcare.operations.doctor import home, machine, services, sign_in
from healthcare.operations.doctor.result import Result, Results, Verdict, first_line, wrong

Checks = dict[str, Callable[[], Results]]

OF_THE_MACHINE: Checks = {
    "settings": machine.settings_are_safe,
    "certificate": machine.certificate,
    "model": machine.model,
    "fonts": machine.fonts,
    "sign-in": sign_in.own_provider,
}
OF_SERVICES: Checks = {"broker": services.broker, "clip store": services.clip_store, "mail": services.mail}
OF_THE_HOME: Checks = {
    "workers": home.workers,
    "clock": home.clock,
    "alerts": home.alerts,
    "sensors": home.sensors,
    "consents": home.consents,
    "backup": home.backup,
}


def examine() -> Iterator[tuple[str, Result]]:
    """With its subject. What rests on the data folder or the database is skipped if that is wrong."""
    yield from _run(OF_THE_MACHINE)
    for foundation, resting_on_it in (
        ({"data folder": machine.folder}, OF_SERVICES),
        ({"database": services.database}, OF_THE_HOME),
    ):
        found = list(_run(foundation))
        yield from found
        if all(result.verdict is not Verdict.WRONG for _, result in found):
            yield from _run(resting_on_it)


def _run(checks: Checks) -> Iterator[tuple[str, Result]]:
    for subject, check in checks.items():
        try:
            for result in check():
                yield subject, result
        except Exception as error:  # One check that breaks must not hide the rest.
            yield subject, wrong(f"It could not be checked: {first_line(error)}.", "Run this as the server's user.")

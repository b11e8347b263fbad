"""What the staff of the simulated home scored and did, and how the rechecks went."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts.models import Alert, Outcome
from healthcare.care import pain
from healthcare.care.models import Assessment, CareAction, Help, PainPolicy, Recheck, Result
from healthcare.care.scales import PAINAD, PAINAD_ITEMS, SELF_REPORT, Score
from healthcare.operations.demo import cast
from healthcare.operations.demo.shift import IN_PAIN, MINUTE
from healthcare.residents.models import Stay

POLICY = PainPolicy()
RECHECK_AFTER = POLICY.recheck_after_minutes * MINUTE
COMFORTS = {
    cast.DISTRESSED.room: "Her blue shawl, and the radio on low.\nShe likes to be called Edie.",
    "5": "A hand on her shoulder. She prefers Norwegian when she is tired.",
    IN_PAIN: "Talk about football. Tell him before you move him.",
}
RATES_THEIR_OWN = {"1", "4", "11", "15"}
"""Rooms."""
TRIED = (
    ([Help.REPOSITIONED], 0.6),
    ([Help.PAIN_RELIEF, Help.NURSE_TOLD], 0.8),
    ([Help.REPOSITIONED, Help.PAIN_RELIEF], 0.85),
    ([Help.COMPANY, Help.DRINK_OR_FOOD], 0.35),
)
"""With the chance of relief, which is invented."""
LATE_SHARE = 0.12


class Records:
    """Rows as `care.pain` would have left them, saved together. The large home of the benchmarks uses it too."""

    def __init__(self) -> None:
        self.scores: list[Assessment] = []
        self.rechecks: list[Recheck] = []
        self.actions: list[CareAction] = []

    def follow_up(self, alert: Alert, chance: Random, *, rates_their_own: bool = False) -> None:
        """One that was closed with pain, long enough ago. There are rechecks until one finds relief."""
        assert alert.closed_at
        assert alert.closed_by
        at, by, why, total = alert.closed_at, alert.closed_by, Recheck.Why.ALERT, chance.randint(5, 8)
        score = self.score(alert.resident_id, _score(total, rates_their_own), at - MINUTE, by, alert)
        for rounds_left in (1, 0):
            done, chance_of_relief = chance.choice(TRIED)
            recheck = self.recheck(score, why, at, done, alert=alert if rounds_left else None)
            is_relieved = not rounds_left or chance.random() < chance_of_relief
            at = recheck.due_at + chance.randint(*((20, 45) if chance.random() < LATE_SHARE else (-8, 12))) * MINUTE
            total = chance.randint(0, 1) if is_relieved else total - 1
            score = self.score(alert.resident_id, _score(total, rates_their_own), at, by)
            recheck.ended_at, recheck.remind_at, recheck.by, recheck.later = at, None, by, score
            recheck.result, why = Result.RELIEVED if is_relieved else Result.BETTER, Recheck.Why.STILL_IN_PAIN
            if is_relieved:
                return

    def score(self, resident_id: int, score: Score, at: datetime, by: User, alert: Alert | None = None) -> Assessment:
        given = Assessment.of(score, POLICY.thresholds[score.scale], resident_id=resident_id, at=at, by=by, alert=alert)
        self.scores.append(given)
        return given

    def recheck(
        self, earlier: Assessment, why: Recheck.Why, at: datetime, done: Sequence[Help], *, alert: Alert | None = None
    ) -> Recheck:
        """An open one, after these actions."""
        whose, due_at = {"resident_id": earlier.resident_id, "alert": alert}, at + RECHECK_AFTER
        recheck = Recheck(why=why, earlier=earlier, set_at=at, due_at=due_at, remind_at=due_at, **whose)
        self.rechecks.append(recheck)
        self.actions += [CareAction(at=at, by=earlier.by, kind=kind, recheck=recheck, **whose) for kind in done]
        return recheck

    def save(self) -> None:
        Assessment.objects.bulk_create(self.scores, batch_size=1000)
        Recheck.objects.bulk_create(self.rechecks, batch_size=1000)
        CareAction.objects.bulk_create(self.actions, batch_size=1000)


def follow_up_the_alerts(caregiver: User) -> None:
    """The last shift's recheck is left overdue, and one more waits, for whoever tries the demo."""
    records, chance, now = Records(), Random(0), timezone.now()
    residents = dict(Stay.objects.current().values_list("room__name", "resident"))
    in_pain = Alert.objects.filter(outcome=Outcome.PAIN).select_related("room", "closed_by").order_by("closed_at")
    for alert in in_pain.filter(closed_at__lt=now - timedelta(hours=4)):
        records.follow_up(alert, chance, rates_their_own=alert.room.name in RATES_THEIR_OWN)

    latest = in_pain.filter(resident=residents[IN_PAIN]).last()
    assert latest
    assert latest.closed_at
    score = records.score(latest.resident_id, Score.of_painad(0, 1, 2, 2, 1), latest.closed_at, caregiver, latest)
    records.recheck(score, Recheck.Why.ALERT, latest.closed_at, [Help.REPOSITIONED, Help.NURSE_TOLD], alert=latest)
    score = records.score(residents["4"], Score(SELF_REPORT, 5), now - 20 * MINUTE, caregiver)
    records.recheck(score, Recheck.Why.SCORE, score.at, [Help.PAIN_RELIEF])
    records.save()
    for room, text in COMFORTS.items():
        pain.write_comforts(residents[room], text, by=caregiver)


def _score(total: int, rates_their_own: bool) -> Score:
    items = len(PAINAD_ITEMS)
    spread = tuple((total + index) // items for index in range(items))
    return Score(SELF_REPORT, total) if rates_their_own else Score(PAINAD, total, spread)

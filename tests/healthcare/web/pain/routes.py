from healthcare.care import pain
from healthcare.care.models import Help
from healthcare.care.scales import Score
from tests.healthcare.web.roles import CARE

ROUTES = {
    "pain-scales": (None, {"home"}),
    "pain": ("resident", CARE),
    "assess": ("resident", CARE),
    "assessment": ("assessment", CARE),
    "care-action": ("action", CARE),
    "comforts": ("resident", CARE),
    "recheck": ("recheck", CARE),
}


def subjects(ward, ada):
    score = Score.of_painad(1, 1, 2, 1, 0)
    recheck = pain.record(ada.pk, score, [Help.REPOSITIONED], by=ward.caregiver.user, text="Onto her left side.")
    return {
        "assessment": [ada.pk, recheck.earlier_id],
        "action": [ada.pk, recheck.actions.get().pk],
        "recheck": [recheck.pk],
    }

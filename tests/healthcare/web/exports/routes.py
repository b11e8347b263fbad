from tests.healthcare.exports.desk import Desk
from tests.healthcare.web.roles import CLINICIANS

ROUTES = {
    "export": ("resident", CLINICIANS),
    "export-resident": ("resident", CLINICIANS),
    "export-unit": ("unit", CLINICIANS),
    "export-unit-csv": ("unit", CLINICIANS),
    "exports": (None, CLINICIANS),
    "exports-live": (None, CLINICIANS),
    "export-download": ("someone else's export", set()),
    "export-delete": ("someone else's export", set()),
}


def subjects(ward, ada):
    return {"someone else's export": [Desk(ward).has_made("fhir", ada).pk]}

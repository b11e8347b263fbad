from tests.healthcare.web.roles import CARE, CLINICIANS

ROUTES = {
    "resident": ("resident", CARE),
    "before-and-after": ("resident", CLINICIANS),
    "trends": (None, CLINICIANS),
    "unit-trends": ("unit", CLINICIANS),
}

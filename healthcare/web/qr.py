import segno
from django.utils.safestring import SafeString, mark_safe


def qr_code(text: str, title: str) -> SafeString:
    """Inline SVG, dark on white in either scheme, as cameras want it. segno escapes the title."""
    code = segno.make(text, micro=False)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None, title=title))

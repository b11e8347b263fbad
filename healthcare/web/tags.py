"""Template tags. A page may hold hundreds of icons and badges, and an included template takes many times as long."""

from functools import cache
from json import JSONEncoder
from typing import Any

from django.template import Library, defaultfilters
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html, json_script
from django.utils.safestring import SafeString

from healthcare.home import formats, languages
from healthcare.web.badge import Badge

register = Library()
register.simple_tag(languages.offered, name="languages_offered")


@register.filter(expects_localtime=True)
def date(value: Any, pattern: str = "j F Y") -> str:
    """In place of Django's, which would translate the month but keep the English order and punctuation."""
    return defaultfilters.date(value, formats.local_pattern(pattern))


@register.simple_tag
def now(pattern: str) -> str:
    return formats.format_date(timezone.localtime(), pattern)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("mien/icons.svg"), name)


@register.simple_tag
def badge(state: Badge) -> SafeString:
    return format_html('<span class="badge {}">{}{}</span>', state.tone, icon(state.icon), state.word)


@register.simple_tag
def chart_data(figure: dict[str, Any], element_id: str) -> SafeString:
    return json_script(figure, element_id, _ChartEncoder)


class _ChartEncoder(JSONEncoder):
    """Without spaces, and with its tags escaped already. `json_script` escapes slowly from the first that it meets."""

    item_separator, key_separator = ",", ":"

    def encode(self, figure: Any) -> str:
        return super().encode(figure).replace("<", r"\u003C").replace(">", r"\u003E")

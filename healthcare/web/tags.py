"""Template tags for what a page may hold hundreds of. An included template takes many times as long."""

from functools import cache

from django.template import Library
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from healthcare.web.badge import Badge

register = Library()


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("mien/icons.svg"), name)


@register.simple_tag
def badge(state: Badge) -> SafeString:
    return format_html('<span class="badge {}">{}{}</span>', state.tone, icon(state.icon), state.word)

"""What a page may get wrong once it is in German, whose words are longer."""

import re
from functools import cache

from django.apps import apps

from harness.catalogues import read
from healthcare.site.catalogues import SOURCES

# All that is read or heard, and the charts' labels. Commands, and what is marked as English, are left out.
WORDS = """() => {
    const page = document.documentElement.cloneNode(true);
    page.querySelectorAll("script, style, code, [lang^=en], [name=time_zone]").forEach((each) => each.remove());
    const said = [...page.querySelectorAll("*")].flatMap((each) => [
        ...["alt", "title", "placeholder", "aria-label"].map((name) => each.getAttribute(name)),
        ...[...each.childNodes].map((node) => node.nodeType === Node.TEXT_NODE ? node.data : ""),
    ]);
    return said.join(" ");
}"""
SPILLING = """() => [...document.querySelectorAll(
        ".menu > a, summary, .button, .badge, label, .card, .figures > div, .tile, #sound span")]
    .filter((each) => each.checkVisibility() && getComputedStyle(each).overflowX !== "auto")
    .filter((each) => each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.innerText.slice(0, 40))"""
# A number that the browser reads must keep its point.
COMMAS = r"""() => [...document.querySelectorAll("main *:not(.chart *)")].flatMap((each) => [...each.attributes])
    .filter(({name, value}) => !["alt", "title", "aria-label"].includes(name) && /\d,\d/.test(value))
    .map(({name, value}) => `${name}=${value}`)"""

_ZONE_OR_FILE = re.compile(r"Europe/\w+|[\w-]+\.(csv|xlsx|pdf|json)\b")
_TYPED = ("name", "username", "text", "target_name", "proxy_name", "proxy_authority", "conditions", "review")


def _words(text):
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"%\(\w+\)\w+", "", text).lower()))


@cache
def _english():
    """The words that Mien's English has, and its German has not."""
    entries = read(SOURCES / "de.po")
    german = " ".join(" ".join([entry.msgstr, *entry.msgstr_plural.values()]) for entry in entries)
    return _words(" ".join(entry.msgid for entry in entries)) - _words(german)


def typed_by_staff():
    """Names and notes, which stay as they were typed. The longest come first."""
    models = [model for model in apps.get_models() if model.__module__.startswith("healthcare.")]
    fields = [(model, field.name) for model in models for field in model._meta.fields if field.name in _TYPED]
    texts = {text for model, name in fields for text in model._default_manager.values_list(name, flat=True) if text}
    return re.compile("|".join(rf"(?<!\w){re.escape(text)}(?!\w)" for text in sorted(texts, key=len, reverse=True)))


def faults_in_german(page, typed):
    english = _words(_ZONE_OR_FILE.sub("", typed.sub("", page.evaluate(WORDS)))) & _english()
    return [
        *(f"English: {word}" for word in sorted(english)),
        *(f"it spills: {text}" for text in page.evaluate(SPILLING)),
        *(f"a decimal comma: {attribute}" for attribute in page.evaluate(COMMAS)),
    ]

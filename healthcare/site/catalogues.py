"""Compiles each language's catalogue, `locale/CODE.po`, into what Django reads. It needs no gettext, and no Django.

The wheel is built with them compiled. A checkout compiles one as Mien starts, whenever its text has changed.
"""

import atexit
import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

SOURCES = Path(__file__).parents[1] / "locale"


def languages(sources: Path = SOURCES) -> list[str]:
    """As Django spells them: `pt_BR.po` is pt-br."""
    return sorted(source.stem.replace("_", "-").lower() for source in sources.glob("*.po"))


def compiled(sources: Path = SOURCES) -> Path:
    """A folder for LOCALE_PATHS that is up to date."""
    try:
        return _compile(sources, into=sources / "compiled")
    except OSError:  # A service may not be allowed to write in its own code.
        folder = Path(mkdtemp(prefix="mien-locale-"))
        atexit.register(_remove, folder, owner=os.getpid())
        return _compile(sources, into=folder)


def _remove(folder: Path, *, owner: int) -> None:
    if os.getpid() == owner:  # A forked worker may end before the others.
        shutil.rmtree(folder, ignore_errors=True)


def _compile(sources: Path, *, into: Path) -> Path:
    for source in sources.glob("*.po"):
        folder, text = into / source.stem / "LC_MESSAGES", source.read_bytes()
        catalogue, stamp, digest = folder / "django.mo", folder / "source.sha256", hashlib.sha256(text).hexdigest()
        with suppress(FileNotFoundError):
            if stamp.read_text() == digest and catalogue.stat().st_size:
                continue
        import polib  # Seldom needed, and every command passes through here.

        folder.mkdir(parents=True, exist_ok=True)
        _replace(catalogue, polib.pofile(text.decode()).to_binary())
        _replace(stamp, digest.encode())
    return into


def _replace(path: Path, content: bytes) -> None:
    """In one step, since several processes start at once."""
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)

"""The files of a corpus, be it a folder, a zip archive or a single file."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

from spacy_ddi.errors import InputError

# The DDI corpus unpacks to 9 MB.
MAX_UNPACKED_BYTES = 1_000_000_000


def read_files(source: Path, suffixes: tuple[str, ...]) -> dict[PurePosixPath, bytes]:
    """The content of each file with one of the suffixes, by its path within the source."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder. Check the path.")
    if source.suffix.lower() == ".zip" and source.is_file():
        return _read_zip(source, suffixes)
    if source.is_dir():
        paths = {PurePosixPath(p.relative_to(source).as_posix()): p for p in source.rglob("*")}
    else:
        # The .txt of a brat .ann file lies beside it.
        paths = {PurePosixPath(p.name): p for p in source.parent.iterdir() if p.stem == source.stem}
    return {name: paths[name].read_bytes() for name in sorted(paths) if _wanted(name, suffixes)}


def _read_zip(source: Path, suffixes: tuple[str, ...]) -> dict[PurePosixPath, bytes]:
    try:
        with zipfile.ZipFile(source) as archive:
            members = {PurePosixPath(member.filename): member for member in archive.infolist()}
            names = [name for name in sorted(members) if _wanted(name, suffixes)]
            if sum(members[name].file_size for name in names) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{source}: unpacks to over {MAX_UNPACKED_BYTES:,} bytes. Split it up."
                )
            return {name: archive.read(members[name]) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{source}: damaged zip archive ({error}). Get a new copy.") from error


def _wanted(name: PurePosixPath, suffixes: tuple[str, ...]) -> bool:
    # macOS leaves "._name.xml" files, which are no XML.
    return name.suffix.lower() in suffixes and not name.name.startswith(".")

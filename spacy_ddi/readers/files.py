"""Walks files, folders and archives, and reads what is in them."""

import gzip
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from spacy_ddi.errors import InputError, file_error
from spacy_ddi.readers.formats import read_file
from spacy_ddi.readers.passage import Reading, tidy

STDIN = "-"
# DailyMed nests two deep, and openFDA's and PubMed's files unpack to some ten times their size.
MAX_NESTING = 4
MAX_EXPANSION = 100
MIN_ALLOWANCE = 500_000_000
_IN_MEMORY = 20_000_000
_PICTURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*")
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError)


class FileReader:
    """Reads inputs, yields their passages and errors, and counts the files.

    text_column: The column of a table to read, where its name does not tell.
    leave_out: A file or folder not to read, such as the output.
    progress: Called with the number of bytes of the inputs that were read since the last call.
    """

    def __init__(
        self,
        *,
        text_column: str | None = None,
        leave_out: Path | None = None,
        progress: Callable[[int], object] = lambda size: None,
    ) -> None:
        self.text_column = text_column
        self.leave_out = leave_out and leave_out.resolve()
        self.progress = progress
        self.files = self.pictures = 0
        self._allowance = 0

    def list_files(self, inputs: Iterable[str | Path]) -> Iterator[tuple[str, bool] | InputError]:
        """Each file, and whether the user named it. Hidden files in folders are left out."""
        for name in map(str, inputs):
            if name == STDIN or not Path(name).is_dir():
                yield name, True
                continue
            errors: list[OSError] = []
            seen = set()
            for folder, folders, files in os.walk(name, onerror=errors.append, followlinks=True):
                seen.add(Path(folder).resolve())
                paths = [Path(folder, entry) for entry in sorted(folders + files)]
                paths = [
                    p for p in paths if not _is_hidden(p.name) and p.resolve() != self.leave_out
                ]
                folders[:] = [p.name for p in paths if p.is_dir() and p.resolve() not in seen]
                yield from ((str(p), False) for p in paths if p.is_file() or not p.exists())
            yield from map(file_error, errors)

    def read(self, inputs: Iterable[str | Path]) -> Reading:
        for entry in self.list_files(inputs):
            if isinstance(entry, InputError):
                yield entry
                continue
            name, is_named = entry
            try:
                with _open(name) as file:
                    size, done = file.seek(0, os.SEEK_END), file.seek(0)
                    self._allowance = MIN_ALLOWANCE + MAX_EXPANSION * size
                    for item in self._read(file, "stdin" if name == STDIN else name, 0, is_named):
                        yield item
                        position = max(done, file.tell())
                        self.progress(position - done)
                        done = position
                    self.progress(size - done)
            except OSError as error:
                yield file_error(error)
            except _TooLarge as error:
                yield InputError(
                    f"{error}: it unpacks to over {MAX_EXPANSION} times its size. Unpack it first."
                )

    def _read(self, file: IO[bytes], source: str, depth: int, is_named: bool) -> Reading:
        try:
            magic = file.read(8)
            file.seek(0)
            if magic.startswith((b"PK\3\4", b"PK\5\6", b"\x1f\x8b")):
                if depth == MAX_NESTING:
                    raise InputError(f"{source}: archives nest over {MAX_NESTING} deep. Unpack it.")
                unpack = self._read_zip if magic.startswith(b"PK") else self._read_gzip
                yield from unpack(file, source, depth + 1)
            elif _PICTURE.match(magic) and not is_named:
                self.pictures += 1
            else:
                for item in read_file(file, source, self.text_column):
                    yield from [item] if isinstance(item, InputError) else tidy(item)
                self.files += 1
        except InputError as error:
            yield error
        except _DAMAGE as error:
            yield _damaged(source, error)

    def _read_gzip(self, file: IO[bytes], source: str, depth: int) -> Reading:
        with _MeteredGzip(file, lambda size: self._spend(size, source)) as content:
            yield from self._read(cast(IO[bytes], content), source, depth, is_named=True)

    def _read_zip(self, file: IO[bytes], source: str, depth: int) -> Reading:
        # A zip is read from its end, and going back in a packed stream means starting it again.
        with (
            _copy(file) if depth > 1 else nullcontext(file) as copy,
            zipfile.ZipFile(copy) as archive,
        ):
            if _OFFICE_PARTS.intersection(archive.namelist()):
                raise InputError(
                    f"{source}: unknown format (an office file). Save it as text or CSV."
                )
            members = [
                member
                for member in archive.infolist()
                if not (
                    member.is_dir() or any(map(_is_hidden, PurePosixPath(member.filename).parts))
                )
            ]
            self._spend(sum(member.file_size for member in members), source)
            for member in members:
                name = f"{source}!{member.filename}"
                try:
                    with archive.open(member) as content:
                        yield from self._read(content, name, depth, is_named=False)
                except _DAMAGE as error:
                    yield _damaged(name, error)

    def _spend(self, size: int, source: str) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise _TooLarge(source)


class _TooLarge(Exception):
    """Ends the outermost archive, where an InputError would end only the innermost file."""


class _MeteredGzip(gzip.GzipFile):
    def __init__(self, file: IO[bytes], spend: Callable[[int], None]) -> None:
        super().__init__(fileobj=file, mode="rb")
        self._spend = spend

    def read(self, size: Any = -1) -> bytes:
        self._spend(len(content := super().read(size)))
        return content

    def read1(self, size: int = -1) -> bytes:
        self._spend(len(content := super().read1(size)))
        return content


@contextmanager
def _open(name: str) -> Iterator[IO[bytes]]:
    """The file, or a copy of a pipe, since a reader is chosen by a first look."""
    with (
        nullcontext(sys.stdin.buffer) if name == STDIN else Path(name).open("rb") as file,
        nullcontext(file) if name != STDIN and file.seekable() else _copy(file) as seekable,
    ):
        yield seekable


@contextmanager
def _copy(file: IO[bytes]) -> Iterator[IO[bytes]]:
    with SpooledTemporaryFile(_IN_MEMORY) as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


def _is_hidden(name: str) -> bool:
    return (
        name not in (".", "..") and name.startswith((".", "__MACOSX", "~$"))
    ) or name.lower() in ("thumbs.db", "desktop.ini")


def _damaged(source: str, error: Exception) -> InputError:
    return InputError(f"{source}: damaged or locked archive ({error}). Get a new copy.")

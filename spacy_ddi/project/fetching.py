"""Gets the project's assets. `spacy project assets` exits with 0 when that fails."""

import hashlib
from argparse import Namespace
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import srsly

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.errors import InputError
from spacy_ddi.writers.files import replacing


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "fetch", fetch)
    parser.add_argument("assets", type=Path, nargs="+", help="each one's `dest` in project.yml")
    parser.add_argument("--copies", type=Path, required=True, help="a folder of local copies")


def fetch(arguments: Namespace) -> None:
    """Copy or download assets, and verify their digests."""
    project: Any = srsly.read_yaml("project.yml")
    assets = {Path(asset["dest"]): asset for asset in project["assets"]}
    for path in arguments.assets:
        url, checksum = assets[path]["url"], assets[path].get("checksum")
        copy = arguments.copies / path.name
        if copy.exists():
            source, content = str(copy), copy.read_bytes()
        elif arguments.copies.resolve() == path.parent.resolve():
            source, content = url, _download(url, path)
        else:
            raise InputError(
                f"{copy}: no such file. Put it there from {url}, or drop --vars.assets."
            )
        digest = hashlib.md5(content, usedforsecurity=False).hexdigest()
        if checksum and digest != checksum:
            raise InputError(
                f"{source}: its MD5 digest is {digest}, not {checksum}. Get a new copy from {url}."
            )
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
        print(f"{path}: digest verified" if checksum else f"{path}: fetched")


def _download(url: str, path: Path) -> bytes:
    try:
        with urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise InputError(
            f"{url}: cannot download it ({error}). Save it as {path}, or name the folder that "
            "holds it with --vars.assets FOLDER."
        ) from error

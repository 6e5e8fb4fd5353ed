"""The step that unpacks an asset. Assets come as archives, since only those can name a commit."""

import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from . import run_step


def unpack(archive: Path, output: Path, below: str = ".") -> None:
    """Unpack the tar file ARCHIVE to OUTPUT: its one top folder, or the folder --below that.

    Nothing is done if OUTPUT is already there, or if ARCHIVE is not.
    """
    if output.exists() or not archive.exists():  # the user may have named a copy of their own
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as draft, tarfile.open(archive) as file:
        file.extractall(draft, filter="data")
        (root,) = Path(draft).iterdir()
        shutil.move(root / below, output)


if __name__ == "__main__":
    run_step(unpack)

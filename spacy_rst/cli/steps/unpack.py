"""An asset that was downloaded as an archive, because only that can name a commit."""

import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from . import run_step


def unpack(archive: Path, output: Path, below: str = ".") -> None:
    """Take the folder `below` the archive's root. A folder that is already there stays as it is."""
    if output.exists() or not archive.exists():  # the user may have named a copy of their own
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as draft, tarfile.open(archive) as file:
        file.extractall(draft, filter="data")
        (root,) = Path(draft).iterdir()
        shutil.move(root / below, output)


if __name__ == "__main__":
    run_step(unpack)

"""Reading the parts of a document that is a ZIP archive, within a limit on their unpacked size."""

import zipfile
import zlib

from lxml import etree

from ..source import Source

MAX_UNPACKED = 100_000_000  # bytes, in all the parts that are read. Pictures are never unpacked.


class Archive:
    """A Word, OpenDocument, PowerPoint or EPUB file. Use it in a `with` block.

    The attribute `names` has the names of its parts.
    Raises RstError if the file is not a whole ZIP archive.
    """

    def __init__(self, source: Source) -> None:
        self.source, self._unpacked = source, 0
        try:
            self._zip = zipfile.ZipFile(source.path)
        except zipfile.BadZipFile:
            raise source.error("contents", "it is cut short, or is of another kind.") from None
        self.names = set(self._zip.namelist())

    def __enter__(self) -> "Archive":
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def read(self, name: str) -> bytes:
        """Return a part. Raises RstError if it is missing or damaged, or passes the limit."""
        if name not in self.names:
            raise self.source.error(name, "this part of the file is missing.")
        self._unpacked += self._zip.getinfo(name).file_size  # zipfile never unpacks more than that
        if self._unpacked > MAX_UNPACKED:
            cause = f"it unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. Split it."
            raise self.source.error("contents", cause)
        try:
            return self._zip.read(name)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise self.source.error(name, f"this part of the file is damaged: {error}.") from None

    def xml(self, name: str) -> etree._Element:
        """Return the root of an XML part. Raises RstError as `read` does, or if it is not XML."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            raise self.source.error(name, f"this part of the file is damaged: {error}.") from None

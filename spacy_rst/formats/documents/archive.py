"""Reading the parts of a document that is a ZIP archive, within a limit on their unpacked size."""

import mmap
import re
import zipfile
import zlib

from lxml import etree

from ...errors import RstError
from ..source import HEAD, NOT_TEXT, Source

# Both limits count all the parts that are read. Pictures are never unpacked.
MAX_UNPACKED = 50_000_000  # bytes
MAX_MARKUP = 3_000_000  # tags and attributes, each of which takes up to 300 bytes once it is parsed

ENCRYPTED = "it is encrypted. Save a copy without a password."
ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")  # the name of the stream with the secret
OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."
# What an archive is, by the name of one of its parts or by the content of its part "mimetype".
ARCHIVES = {
    b"word/document.xml": ("a Word file. Name it", ".docx"),
    b"ppt/presentation.xml": ("a PowerPoint file. Name it", ".pptx"),
    b"xl/workbook.xml": ("an Excel file. Save it as", ".csv"),
    b"application/epub+zip": ("an EPUB file. Name it", ".epub"),
    OPEN_DOCUMENT + b"text": ("an OpenDocument text. Name it", ".odt"),
    OPEN_DOCUMENT + b"presentation": ("an OpenDocument presentation. Save it as", ".pptx"),
    OPEN_DOCUMENT + b"spreadsheet": ("an OpenDocument spreadsheet. Save it as", ".csv"),
}
# What any other file is, by its first bytes. The first match counts.
OTHER_FILES = {
    rb"PK[\x03\x05]": "cut short or damaged. Get a new copy",
    rb"\xd0\xcf\x11\xe0\xa1": "an Office file of the older kind. Save it as .docx or .pptx",
    rb"\x1f\x8b\x08": "a gzip archive. Unpack it",
    **NOT_TEXT,
    rb"(?i).*<(!doctype html|html|body)\b": "HTML. Name it .html",
    rb"(\xef\xbb\xbf)?\s*<\?xml": "XML. Open it in a word processor, and save it as .docx",
    rb"\xff\xfe|\xfe\xff|[^\0-\x08]*\Z": "plain text. Name it .txt",
    rb"": "damaged, or is not of the kind that its name says",
}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class Archive:
    """A Word, OpenDocument, PowerPoint or EPUB file. Use it in a `with` block.

    The attribute `names` has the names of its parts.
    Raises RstError, which says what the file is, if it is not a whole ZIP archive.
    """

    def __init__(self, source: Source) -> None:
        self.source, self._unpacked, self._markup = source, 0, 0
        try:
            self._zip = zipfile.ZipFile(source.path)
        except ZIP_ERRORS:
            raise _not_an_archive(source) from None
        self.names = set(self._zip.namelist())

    def __enter__(self) -> "Archive":
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    @property
    def is_past_limit(self) -> bool:
        """Whether too much was unpacked. Every further part is then refused."""
        return self._unpacked > MAX_UNPACKED or self._markup > MAX_MARKUP

    def read(self, name: str) -> bytes:
        """Return a part.

        Raises RstError if it is missing, encrypted or damaged, or passes the limit. If it is
        missing because the file is of another kind than its name says, the error names that kind.
        """
        if name not in self.names:
            raise self.misnamed() or self.source.error(name, "this part of the file is missing.")
        part = self._zip.getinfo(name)
        if part.flag_bits & 1:
            raise self.source.error("contents", ENCRYPTED)
        # The formats allow no other method, and zipfile would unpack one without any bound.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.source.error(name, "this part is packed by an unusual method. Save it anew.")
        if part.header_offset < 0:
            raise self.source.error(name, "this part of the file is damaged.")
        self._unpacked += part.file_size
        self._check_limit()
        try:
            with self._zip.open(part) as stream:
                content = stream.read(part.file_size)  # with no size, it unpacks past a false one
        except ZIP_ERRORS as error:
            raise self.source.error(name, f"this part of the file is damaged: {error}.") from None
        self._markup += content.count(b"<") + content.count(b"=")
        self._check_limit()
        return content

    def xml(self, name: str) -> etree._Element:
        """Return the root of an XML part. Raises RstError as `read` does, or if it is not XML."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            cause = f"this part of the file is damaged: {error.msg}."
            raise self.source.error(name, cause) from None

    def xml_or_warn(self, name: str, place: str) -> etree._Element | None:
        """Return the root of an XML part, or else warn that `place`, such as "slide 2", is lost.

        Raises RstError if the part passes the limit.
        """
        try:
            return self.xml(name)
        except RstError:
            if self.is_past_limit:
                raise
        self.source.warn(place, f"it is left out, because the part {name!r} is damaged or missing.")
        return None

    def misnamed(self) -> RstError | None:
        """Return an error that says what the archive is, if it is of another known kind."""
        signs = {name.encode() for name in self.names}
        if "mimetype" in self.names:
            signs.add(self.read("mimetype").strip())
        kind, suffix = next((ARCHIVES[sign] for sign in ARCHIVES if sign in signs), ("", ""))
        if kind and suffix != self.source.path.suffix.lower():
            return self.source.error("contents", f"this is {kind} {suffix}.")
        if not (kind or self.names & {"mimetype", "[Content_Types].xml", "META-INF/container.xml"}):
            return self.source.error("contents", "this is a ZIP archive of other files. Unpack it.")
        return None

    def _check_limit(self) -> None:
        if self.is_past_limit:
            limit = f"{MAX_UNPACKED // 10**6} MB, or {MAX_MARKUP:,} tags and attributes"
            cause = f"it unpacks to more than the limit of {limit}. Split it."
            raise self.source.error("contents", cause)


def wrong_kind(source: Source) -> RstError:
    """Return the error for a file that is not what its name says. It tells what the file is."""
    with source.path.open("rb") as file:
        is_archive = file.read(2) == b"PK"
    if not is_archive:
        return _not_an_archive(source)
    with Archive(source) as archive:
        return archive.misnamed() or source.error("contents", "it holds no document of this kind.")


def _not_an_archive(source: Source) -> RstError:
    if not source.path.stat().st_size:
        return source.error("contents", "the file is empty.")
    with (
        source.path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        head = data[:HEAD]
        if head.startswith(b"\xd0\xcf\x11\xe0") and data.find(ENCRYPTED_OFFICE) >= 0:
            return source.error("contents", ENCRYPTED)
    kind = next(kind for start, kind in OTHER_FILES.items() if re.match(start, head, re.DOTALL))
    return source.error("contents", f"this is {kind}.")

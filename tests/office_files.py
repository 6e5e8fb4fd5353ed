"""Writes small Word, PowerPoint and OpenDocument files, and reads their blocks."""

from zipfile import ZIP_DEFLATED, ZipFile

from spacy_rst.formats.documents.kinds import read_document
from spacy_rst.formats.source import Source

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "w": f"{OFFICE}/wordprocessingml/2006/main",
    "p": f"{OFFICE}/presentationml/2006/main",
    "a": f"{OFFICE}/drawingml/2006/main",
    "wp": f"{OFFICE}/drawingml/2006/wordprocessingDrawing",
    "dgm": f"{OFFICE}/drawingml/2006/diagram",
    "m": f"{OFFICE}/officeDocument/2006/math",
    "r": f"{OFFICE}/officeDocument/2006/relationships",
    "mc": f"{OFFICE}/markup-compatibility/2006",
}


def part(root, content, namespaces=NAMESPACES, attributes=""):
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
    return f"<{root} {declared} {attributes}>{content}</{root}>"


def relationships(*links):
    """Each link is an id, a kind and a target."""
    listed = "".join(
        f'<Relationship Id="{key}" Type="{NAMESPACES["r"]}/{kind}" Target="{target}"/>'
        for key, kind, target in links
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{listed}</Relationships>'


def zipped(path, parts, method=ZIP_DEFLATED):
    with ZipFile(path, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def record(path):
    return read_document(Source(path), path.suffix)


def blocks(path):
    """Return the label and the text of each block of a document."""
    found = record(path)
    return [(at["label"], found["text"][at["start"] : at["end"]]) for at in found["blocks"]]


def texts(found):
    return [text for _, text in found]

"""A small writer of PDFs. A page is its content stream, and is 600 points wide and 800 high."""

import textwrap

FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "C": "Courier"}
PICTURE = "q 600 0 0 800 0 0 cm BI /W 2/H 2/BPC 8/CS/G/F/AHx ID c0f0f0c0> EI Q "


def stream(data, entries=""):
    data = data.encode("cp1252") if isinstance(data, str) else data
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries.encode(), len(data), data)


def pdf(*pages, catalog="", page="", fonts="", resources="", extra=(), trailer=""):
    """A page that is given as bytes is its whole content object.

    The `extra` objects are numbered from 3. The pages and their contents follow them in turns.
    """
    fonts += "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{3 + len(extra) + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        *extra,
    ]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{page}"
            f"/Resources<</Font<<{fonts}>>{resources}>>/Contents {len(objects) + 2} 0 R>>",
            content if isinstance(content, bytes) else stream(content),
        ]
    data, table = bytearray(b"%PDF-1.5\n"), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body if type(body) is bytes else body.encode())
    ending = f"<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + f"{table}trailer\n{ending}".encode()


def line(text, y=500, x=70, size=10, font="F", state=""):
    """In the text, ^{…} is raised and _{…} is lowered."""
    text = text.replace("(", r"\(").replace(")", r"\)")
    for sign, rise in ("^{", 0.4), ("_{", -0.2):
        text = text.replace(sign, f") Tj /{font} {0.7 * size:.1f} Tf {rise * size:.1f} Ts (")
    text = text.replace("}", f") Tj /{font} {size} Tf 0 Ts (")
    return f"q {state} BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


def lines(texts, y=500, x=70, size=10, **style):
    return "".join(line(t, y - 1.2 * size * n, x, size, **style) for n, t in enumerate(texts))


def wrapped(text, y=500, x=70, width=60, indent=0, **style):
    first, *rest = textwrap.wrap(text, width, break_on_hyphens=False)
    return line(first, y, x + indent, **style) + lines(rest, y - 12, x, **style)

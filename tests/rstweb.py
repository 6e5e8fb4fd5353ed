"""A stand-in for rstWeb: what its import, its editor and its batch export do to a file."""

import re
from pathlib import Path

from lxml import etree


class Session:
    """One annotator's work on a file. Elements keep their ids, and new ones get fresh ids."""

    def __init__(self, xml):
        self.xml = etree.fromstring(xml.encode() if isinstance(xml, str) else xml)
        for segment in self.segments:
            segment.text = segment.text.strip()

    @property
    def segments(self):
        return list(self.xml.iter("segment"))

    @property
    def elements(self):
        return {element.get("id"): element for element in self.xml.iter("segment", "group")}

    def segment(self, start):
        return next(segment for segment in self.segments if segment.text.startswith(start))

    def split(self, segment, tokens):
        """Split an EDU after so many tokens. The second half has no parent."""
        words = segment.text.split(" ")
        assert 0 < tokens < len(words)
        half = etree.Element("segment", id=str(1 + max(map(int, self.elements))))
        segment.text, half.text = " ".join(words[:tokens]), " ".join(words[tokens:])
        segment.addnext(half)

    def detach(self, element):
        """Take an element's parent away. Groups that are left without a nucleus are deleted."""
        parent = self.elements[element.attrib.pop("parent")]
        del element.attrib["relname"]
        if parent.tag == "group" and not self.nuclei(parent):
            for satellite in self.dependents(parent):
                del satellite.attrib["parent"], satellite.attrib["relname"]
            if parent.get("parent"):
                self.detach(parent)
            name = parent.get("id")
            edges = self.xml.xpath("//secedge[@source=$name or @target=$name]", name=name)
            for gone in [name, *(edge.get("id") for edge in edges)]:
                for signal in self.xml.xpath("//signal[@source=$name]", name=gone):
                    signal.getparent().remove(signal)
            for each in [parent, *edges]:
                each.getparent().remove(each)

    def dependents(self, element):
        return [each for each in self.elements.values() if each.get("parent") == element.get("id")]

    def nuclei(self, element):
        multinuclear = self.xml.xpath("//rel[@type='multinuc']/@name")
        names = {"span": ["span"], "multinuc": multinuclear}.get(element.get("type"), [])
        return [each for each in self.dependents(element) if each.get("relname") in names]

    def signalled(self):
        """The text of each signal's tokens, as rstWeb counts them."""
        tokens = [token for segment in self.segments for token in segment.text.split(" ")]
        numbers = (signal.get("tokens").split(",") for signal in self.xml.iter("signal"))
        return [" ".join(tokens[int(number) - 1] for number in listed) for listed in numbers]

    def text(self):
        return etree.tostring(self.xml, encoding="unicode")

    def export(self, draft, user, project="my_project", folder=None):
        """Write the batch export of the file `draft`, by default beside it."""
        name = re.sub(r"[][()]", "", "_".join(filter(None, [project, Path(draft).name, user])))
        path = Path(folder or Path(draft).parent, f"{name}.rs3")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text(), "utf-8")
        return path


def opened(draft):
    return Session(Path(draft).read_bytes())

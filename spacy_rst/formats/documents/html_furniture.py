"""Removing a site's furniture from a page: menus, notices, adverts and lists of links.

The evidence is general: landmarks, the names that authors commonly give, and the share of linked
text. In doubt a part stays, since lost text does more harm than a stray menu.
"""

import re
from collections import Counter
from itertools import islice

from turbohtml import Element as Tag
from turbohtml import Text

from .html_styles import BLOCK_TAGS, HEADINGS

CONTENT = "main, [role=main], article, [role=article], [itemprop=articleBody]"
NAVIGATION = (
    "nav, search, dialog, [role=navigation], [role=search], [role=menu], [role=menubar], "
    "[role=toolbar], [role=dialog], [role=alertdialog], [role=contentinfo], [aria-modal=true]"
)
MARGINS = "aside, header, [role=complementary], [role=banner]"
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Names of parts that are furniture wherever they are, and of those that are so beside the text.
WIDGETS = re.compile(
    r"\b(breadcrumbs?|navbar|pagination|pager|sharing|sharedaddy|advert(isement)?|editsection|toc)\b"
    r"|\b(skip|jump) (links?|to)\b|\bad (slot|unit|label|container|wrapper)\b"
    r"|\b(share|social) (bar|buttons?|icons?|links?|tools?)\b|\bnewsletter (signup|form)\b"
)
SURROUNDINGS = re.compile(
    r"\b(footer|sidebar|nav|navigation|masthead|related|recommended|trending|popular|promo|ads?"
    r"|newsletter|subscribe|signup|login|share|social|modal|popup|comments?|disqus)\b"
)
CONSENT = re.compile(r"\b(cookies?|consent|gdpr|cmp|onetrust)\b")
NOTICE = re.compile(r"\b(banner|bar|notice|notification|popup|overlay|modal|dialog|message|law)\b")
USES_COOKIES = re.compile(r"\b(we use|uses|use of) cookies\b")
LINK_LISTS = {"ul", "ol", "dl", "div", "section", "aside", "header", "table", "td", "center"}
MIN_PROSE = 80  # characters of a block, without links and spaces
MAX_NOTICE = 1500  # likewise
CORE_SHARE, LINK_SHARE, MIN_LINKS = 0.7, 0.75, 3


def remove_furniture(root: Tag) -> None:
    """Remove the parts of a page that belong to the site and not to its text."""
    page = _Page(root)
    stack = [root]
    while stack:
        tag = stack.pop()
        if page.is_furniture(tag):
            tag.clear()  # it still parts the text before it from that after it
        elif tag.tag not in ("pre", "code", "p") and tag not in page.tables:
            stack += (child for child in tag if isinstance(child, Tag))


class _Page:
    """The measures of a page. Each counter has a sum for every element."""

    def __init__(self, root: Tag) -> None:
        self.root = root
        self.size: Counter[object] = Counter()
        self.linked: Counter[object] = Counter()
        self.links: Counter[object] = Counter()
        self.prose: Counter[object] = Counter()
        self._measure()
        self.tables = set(root.select("table:has(th):not(:has(table))"))
        headings = [tag for tag in root.select("h1") if self.size[tag] > self.linked[tag]]
        inner = [tag for tag in headings if tag.closest(CONTENT)]
        self.headline = next(iter(inner or headings), None)
        contents = [tag for tag in root.select(CONTENT) if self._share(tag) > 0.25]
        self.has_content = bool(contents)
        self.inside = {tag for top in contents for tag in top.iter_elements(include_self=True)}
        holders = [*contents[:1], *filter(None, [self.headline])]
        self.vital = {root, *holders, *(tag for holder in holders for tag in holder.ancestors)}
        self.beside = self._beside_core()

    def is_furniture(self, tag: Tag) -> bool:
        """Tell whether an element is furniture, given that its ancestors are not."""
        if self.size[tag] in (0, self.size[self.root]) or tag in self.vital:
            return False
        if self.prose[tag] > MAX_NOTICE and self._share(tag) > 0.9 and not self.has_content:
            return False  # the text itself, in an element that was never closed
        name = _name(tag)
        if tag.matches(NAVIGATION) or self._is_cookie_notice(tag, name):
            return True
        is_outside = self.has_content and tag not in self.inside
        is_beside = tag in self.beside or is_outside
        if tag.tag == "footer" and not tag.closest(f"{CONTENT}, blockquote, figure, section"):
            return True
        if is_outside and tag.matches(MARGINS) and not tag.closest(CONTENT):
            return not (tag.tag == "header" and self.prose[tag])  # which is a lead
        if self._share(tag) > 0.5:
            return False
        if WIDGETS.search(name) and not self.prose[tag]:
            return True
        if SURROUNDINGS.search(name) and (is_beside or self._has_controls(tag)):
            return True
        return self._is_link_list(tag, is_beside)

    def _measure(self) -> None:
        loose: Counter[object] = Counter()  # unlinked text that is in no inner block
        for tag in reversed(list(self.root.iter_elements(include_self=True))):
            own = sum(len("".join(child.data.split())) for child in tag if isinstance(child, Text))
            self.size[tag] += own
            loose[tag] += own
            if tag.tag == "a" and tag.attr("href") is not None and self.size[tag]:
                self.linked[tag], self.links[tag], loose[tag] = self.size[tag], 1, 0
            if tag.tag not in BLOCK_TAGS:
                loose[tag.parent] += loose[tag]
            elif loose[tag] >= MIN_PROSE:
                self.prose[tag] += loose[tag]
            for counter in (self.size, self.linked, self.links, self.prose):
                counter[tag.parent] += counter[tag]

    def _share(self, tag: Tag) -> float:
        """Return an element's share of the page's prose, or of all its text if it has no prose."""
        measure = self.prose if self.prose[self.root] else self.size
        return measure[tag] / max(1, measure[self.root])

    def _beside_core(self) -> set[Tag]:
        """Return the elements outside the smallest one with the headline and most of the prose."""
        cores = [
            tag
            for tag in self.root.iter_elements(["body", "div", "main", "article", "td"])
            if self._share(tag) > CORE_SHARE
        ]
        if not (cores and self.prose[self.root]):
            return set()
        core = cores[-1]
        return set(self.root.iter_elements()) - {core, *core.iter_elements(), *core.ancestors}

    def _has_controls(self, tag: Tag) -> bool:
        return self.linked[tag] > self.size[tag] / 3 or bool(tag.select_one("form"))

    def _is_cookie_notice(self, tag: Tag, name: str) -> bool:
        is_outside = self.has_content and tag not in self.inside
        if tag.tag not in BLOCK_TAGS or (self.size[tag] > MAX_NOTICE and not is_outside):
            return False
        if "cookie" not in (text := tag.text.lower()):
            return False
        has_choice = tag.select_one("button, [role=button], a[href='#'], a[onclick]")
        if CONSENT.search(name):
            return bool(is_outside or has_choice or NOTICE.search(name))
        return bool(has_choice and USES_COOKIES.search(text) and len(tag.select("p")) <= 1)

    def _is_link_list(self, tag: Tag, is_beside: bool) -> bool:
        """Tell whether an element is little but links, and is no list within the text."""
        if self.linked[tag] <= LINK_SHARE * self.size[tag] or self.prose[tag]:
            return False
        if tag.tag not in LINK_LISTS or tag in self.tables or tag.closest("li"):
            return False
        if self.links[tag] < MIN_LINKS:
            return is_beside and not tag.select_one(HEADINGS)
        near = [node for node in islice(tag.previous_siblings, 3) if node.text.strip()][:1]
        if any(node.text.rstrip().endswith((":", "：")) for node in near):
            return False
        is_titled = any(isinstance(node, Tag) and node.matches(HEADINGS) for node in near)
        return is_beside or not (is_titled or tag in self.inside or tag.select_one(HEADINGS))


def _name(tag: Tag) -> str:
    """Return the words of an element's class and id, unless the id only repeats its heading."""
    id_words = " ".join(WORD.findall(tag.attr("id") or "")).lower()
    if id_words and (heading := tag if tag.matches(HEADINGS) else tag.select_one(HEADINGS)):
        id_words *= id_words not in " ".join(WORD.findall(heading.text)).lower()
    return f"{' '.join(WORD.findall(tag.attr('class') or '')).lower()} {id_words}"

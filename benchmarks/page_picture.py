"""Renew docs/images/page.png, from the parse that the default model gives a short essay.

Usage: python benchmarks/page_picture.py
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from page_speed import QUIET
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"
ESSAY = """\
# Let the trams come back

Our town should rebuild its tram line. Although the buses run every ten minutes, they sit in the
same jams as the cars, so nobody can rely on them.

The last survey shows how bad things are. One bus in three arrived late, and a trip from the
station to the hospital took longer than it did in 1960. Many nurses now drive because they cannot
risk missing a shift.

Opponents say that the scheme would be **too expensive**. They point to the old bridge, which would
have to be strengthened to carry the rails.

These worries are fair, but they can be met. If the track is laid one street at a time, no shop
will be cut off for more than a month. Write to your councillor before the vote on Tuesday.
"""


def main() -> None:
    """Write the essay's page with `spacy-rst view`, choose a clause in it, and take the picture."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        essay, file = Path(folder, "trams.md"), Path(folder, "trams.html")
        essay.write_text(ESSAY, encoding="utf-8")
        subprocess.run(["spacy-rst", "view", essay, file], check=True)
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
        page = browser.new_page(offline=True, viewport={"width": 1280, "height": 680})
        page.goto(file.as_uri())
        page.locator(".clause", has_text="because").click()
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()

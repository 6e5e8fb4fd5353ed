"""Time a page of `spacy-rst view` in Chromium.

Usage: python benchmarks/page_speed.py PAGE
"""

import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main(file: Path) -> None:
    """Time opening a page of GUM's documents, opening one of them, and two searches."""
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
        system = browser.new_browser_cdp_session()
        page = browser.new_page(offline=True)
        page.set_default_timeout(120_000)

        tab = page.context.new_cdp_session(page)
        tab.send("Performance.enable")

        def clocks() -> tuple[float, float, float]:
            """Return the CPU seconds of the page's process and of the browser, and the time."""
            metrics = {m["name"]: m["value"] for m in tab.send("Performance.getMetrics")["metrics"]}
            processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
            return metrics["ProcessTime"], sum(p["cpuTime"] for p in processes), time.perf_counter()

        def measure(name: str, action: Callable[[], object], result: str) -> None:
            before = clocks()
            action()
            page.wait_for_selector(result)
            page.evaluate(PAINTED)
            cpu, whole, wall = (now - then for now, then in zip(clocks(), before, strict=True))
            print(f"{name}: CPU {cpu:.2f} s (whole browser {whole:.2f} s), {wall:.2f} s in all")

        print(f"size: {file.stat().st_size / 1e6:.1f} MB")
        page.wait_for_timeout(20_000)  # Chromium is busy for a while after it starts
        measure("open the list", lambda: page.goto(file.resolve().as_uri()), ".point:not(:empty)")
        measure("open a document", lambda: page.click("ol > li:last-child > a"), ".clause")
        page.go_back()
        measure("first search", lambda: page.fill("#query", "because"), ".hits")
        concessions = partial(page.select_option, "#relation", "adversative-concession")
        measure("search a relation", concessions, ".hits .part")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

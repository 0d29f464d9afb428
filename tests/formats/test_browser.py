"""The HTML in real Chromium, checked by axe-core."""

import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from support import example, fit, line

import slr_report

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.mark.parametrize("width", [1280, 360], ids=["desktop", "phone"])
def test_pages_are_accessible_and_self_contained(width, needs, cli):
    chromium = needs(
        shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome"), "Chromium"
    )
    for edition in ("report", "worksheet", "key"):
        slr_report.analyze(example("statecrime", "toml")).save(f"{edition}.html", edition=edition)
    long_name = "a_very_long_column_name_" * 3
    fit(
        line().rename(columns={"y": long_name}), response=long_name, gates={"min_rows": 99}, style={"accent": "#ffdd00"}
    ).save("awkward.html")
    cli(
        "batch",
        example("penguins"),
        "-y",
        "body_mass_g",
        "-x",
        "bill_depth_mm",
        "--by",
        "island",
        "--out-dir",
        ".",
        "--format",
        "json",
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page(
            viewport={"width": width, "height": 800}
        )
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        for path in sorted(Path().resolve().glob("*.html")):
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
            violations = Axe().run(page).response["violations"]
            assert not [(found["id"], found["nodes"][0]["html"][:200]) for found in violations], path.name
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path.name
            assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)"), path.name
        page.goto(Path("report.html").resolve().as_uri())
        # A figure's type is 9 points at its own size, and so at least 10 pixels at this one.
        assert page.evaluate("[...document.images].every(image => image.width > 0.85 * image.naturalWidth)")
        assert page.evaluate(
            "[...document.querySelectorAll('.stacks')].every(one => one.scrollWidth <= one.clientWidth)"
        )
        assert sorted({url.rpartition("/")[2] for url in requests if not url.startswith("data:")}) == [
            "awkward.html",
            "index.html",
            "key.html",
            "report.html",
            "worksheet.html",
        ]

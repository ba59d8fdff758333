"""The page in Chromium."""

import re
import shutil

import pytest

from tests.report.page.test_page import HOSTILE
from tests.report.pages import page_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the report's browser tests need `chromium` on the PATH")

NOTES = r"""
# Notes with a_very_long_word_that_cannot_be_broken_anywhere_at_all_not_even_on_a_phone

$$x_1 + x_2 + x_3 + x_4 + x_5 + x_6 + x_7 + x_8 + x_9 + x_{10} + x_{11} + x_{12} + x_{13} + x_{14}$$

```proof
axiom trusted given a in Real assume a > 0 show a^3 > 0

theorem a_theorem_whose_name_is_longer_than_the_screen_of_a_phone_is_wide
  given a in Real
  assume big: a > 1
  show a^3/2 > 0
proof
  have a^5 > a^2 by big
  have a^3 > 0 by only trusted(a), big
qed

theorem wrong
  given u, v in Real^2
  show norm(u + v)^2 = norm(u)^2 + norm(v)^2 + 0*dot(u, v) + 0*dot(u, u) + 0*dot(v, v) + 0*dot(u + v, u - v)
```
"""
# The least contrast of any text with the first background behind it, as WCAG defines it.
LEAST_CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(part => part / 255)
    .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = element => {
    const colour = element ? getComputedStyle(element).backgroundColor : 'rgb(255, 255, 255)';
    return colour.startsWith('rgba') ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll('main *')].map(element => {
    const ratio = light(getComputedStyle(element).color) / light(behind(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def report():
    return page_of(NOTES)


@pytest.fixture
def tab(browser):
    context = browser.new_context(offline=True)
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()


def test_a_hostile_file_runs_and_fetches_nothing_even_without_the_policy(tab):
    events = []
    tab.on("request", events.append)
    tab.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    tab.set_content(re.sub(r"<meta http-equiv[^>]*>", "", page_of(HOSTILE)))
    for link in tab.locator("article a:not([href^='https:'])").all():
        link.click()
    assert (events, tab.title(), tab.locator("script, img").count()) == ([], "notes.md", 0)


def test_mathematics_is_typeset(tab, report):
    tab.set_content(report)
    above, below = (part.bounding_box() for part in tab.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_the_keyboard_opens_a_step_to_its_facts_and_its_query(tab, report):
    tab.set_content(report)
    step = tab.locator(".steps details").first
    assert not step.locator(".reasons").is_visible()
    for _ in range(30):
        tab.keyboard.press("Tab")
        if step.locator("> summary:focus-visible").count():
            break
    for key in ("Enter", "Tab", "Enter"):
        tab.keyboard.press(key)
    assert "big" in step.locator(".reasons").inner_text() and "(assert" in step.locator("pre").first.inner_text()


def test_the_graph_marks_axioms_and_leads_to_the_claims(tab, report):
    tab.set_content(report)
    assert (tab.locator(".graph .axiom").count(), tab.locator(".graph .edge").count()) == (1, 1)
    targets = [link.get_attribute("href")[1:] for link in tab.locator(".graph a").all()]
    assert targets == [card.get_attribute("id") for card in tab.locator(".card").all()]
    assert [badge.inner_text().split()[1] for badge in tab.locator(".graph .badge").all()] == (
        ["conditional", "conditional", "refuted"]
    )


def test_a_phone_needs_no_scrolling_sideways(tab, report):
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.set_content(report)
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
    assert tab.locator("figure").is_visible()


@pytest.mark.parametrize(
    ("media", "scheme", "is_light"), [("screen", "light", True), ("screen", "dark", False), ("print", "dark", True)]
)
def test_text_stands_out_in_light_in_dark_and_in_print(tab, report, media, scheme, is_light):
    tab.emulate_media(media=media, color_scheme=scheme)
    tab.set_content(report)
    red = int(re.findall(r"\d+", tab.evaluate("getComputedStyle(document.body).color"))[0])
    assert (red < 128) == is_light and tab.evaluate(LEAST_CONTRAST) >= 4.5


def test_the_font_of_the_page_stretches_brackets_and_a_mark_opens_to_its_reasons(tab):
    tab.set_content(page_of(r"$$\begin{bmatrix} 1 \\ 2 \\ 3 \\ 4 \end{bmatrix}$$"))
    tab.add_style_tag(content='.verify math { font-family: "Verify Math" }')
    assert tab.evaluate("document.fonts.load('1em \"Verify Math\"').then(faces => faces.length)") == 1
    assert tab.locator("mo").first.bounding_box()["height"] >= 0.9 * tab.locator("mtable").bounding_box()["height"]
    assert not tab.locator(".note").is_visible()
    tab.locator(".mark").click()
    assert "not checked" in tab.locator(".note:popover-open").inner_text()

"""The menu, the search, the slider, printing, and the buttons that a repository's address adds."""

import ast
from urllib.parse import quote, urlsplit

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from reading import PHONE, SITE, Tab, serve

HOME, SLIDER = "chapters/index.html", "chapters/algorithms.html"


def test_the_front_door_leads_to_the_first_page(tab):
    tab.page.goto(tab.base)
    expect(tab.page).to_have_url(tab.base + HOME)


def test_a_link_opens_its_check_in_a_book_read_from_disk(page):
    tab = Tab(page, f"{SITE.resolve().as_uri()}/")
    tab.open("chapters/lemma4.html#L4.series")
    assert page.evaluate("inspect.inView", "L4.series")
    assert tab.faults == []


def test_the_menu_opens_on_a_phone(tab):
    page = tab.open(HOME, PHONE)
    link = page.locator(".bd-docs-nav a[href='algorithms.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    link.click()
    expect(page).to_have_url(tab.base + SLIDER)


def test_the_notation_is_at_hand_from_the_middle_of_a_proof(tab):
    page = tab.open("chapters/lemma4.html#exercises", PHONE)
    link = page.locator(".notation-link")
    expect(link).to_be_in_viewport()
    with page.expect_popup() as popup:
        link.click()
    expect(popup.value.locator("article h1")).to_contain_text("Notation")


@pytest.mark.parametrize(
    "query, place",
    [
        ("1.09", "lemma4.html#"),
        ("Table 7", "movielens-tables.html#table-7"),
        ("table 2", "synthetic-tables.html#table-2"),
        ("Lemma 8", "lemma8.html#lemma-8"),
        ("Theorem 3", "theorem3.html#theorem-3"),
        ("(17)", "lemma4.html#equation-17"),
        ("L4.series", "lemma4.html#L4.series"),
        ("plot_comparison", "api.html#linimed.plot_comparison"),
        ("peeling sums", "peeling.html#"),
        ("Lemma 2 proof", "lemma2.html#lemma-2"),
        ("proof of theorem 3", "theorem3.html#theorem-3"),
        ("LinIMED-3 regret bound", "first-proof.html#"),
        ("installation", "index.html#install-and-run"),
        ("Szepesvari", "bibliography.html#"),
        ("table 7 movielens", "movielens-tables.html#table-7"),
    ],
)
def test_the_search_puts_the_right_place_first(tab, query, place):
    page = tab.open(HOME)
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill(query)
    page.keyboard.press("Enter")
    first = page.locator("#search-results a").first
    assert first.get_attribute("href").startswith(f"chapters/{place}")
    tab.settle()
    assert page.evaluate("inspect.formulas()") == []
    first.click()
    page.wait_for_url("**/chapters/*")
    tab.settle()
    assert page.evaluate("inspect.inView", urlsplit(page.url).fragment)
    assert tab.faults == []


@pytest.mark.parametrize("query", ["Lemma 77", "<img src=x onerror=alert(1)> zzz", r"\(zzz\)", "?"])
def test_a_search_for_what_is_not_there_says_so(tab, query):
    page = tab.open(f"search.html?q={quote(query)}")
    assert page.locator("#search-summary").inner_text() == f"Nothing in the book matches “{query}”."
    assert tab.faults == []


def test_every_example_in_the_reference_is_copied_as_python(tab):
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = tab.open("chapters/api.html")
    examples = page.locator(".highlight:has(> pre .gp)").all()
    assert examples
    for example in examples:
        example.locator(".copybtn").click()
        assert ast.parse(page.evaluate("navigator.clipboard.readText()")).body


def test_the_slider_redraws(tab):
    figure = tab.open(SLIDER, PHONE).locator("bandit-slider")
    handle, words = figure.get_by_role("slider"), figure.locator("output")

    def drawn():
        return [picture.inner_html() for picture in figure.locator("svg").all()]

    handle.press("Home")
    expect(words).to_contain_text("Round 1: LinIMED-1 pulls")
    before = drawn()
    handle.press("ArrowRight")
    expect(words).to_contain_text("Round 2: LinIMED-1 pulls")
    assert [old != new for old, new in zip(before, drawn(), strict=True)] == [True, True]
    handle.click()  # in the middle
    expect(words).not_to_contain_text("Round 2:")
    figure.get_by_role("combobox").select_option("LinUCB")
    handle.press("End")
    expect(words).to_contain_text(f"Round {handle.get_attribute('max')}: LinUCB pulls")
    assert "NaN" not in "".join(drawn())


def test_the_slider_agrees_with_its_picture_after_going_back(tab):
    page = tab.open(SLIDER)
    figure = page.locator("bandit-slider")
    handle, policy = figure.get_by_role("slider"), figure.get_by_role("combobox")
    policy.select_option("LinUCB")
    handle.press("End")
    tab.open(HOME)
    page.go_back()  # Playwright keeps no page cache
    tab.settle()
    chosen = policy.locator("option:checked").inner_text()
    assert f"Round {handle.input_value()}: {chosen} pulls" in figure.locator("output").inner_text()


def test_the_dark_theme_prints_in_dark_ink(tab):
    ink = "getComputedStyle(document.querySelector('article p')).color.match(/\\d+/g).map(Number)"
    tab.page.emulate_media(color_scheme="dark")
    page = tab.open(HOME)
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = {ink}))")
    page.pdf()
    assert max(page.evaluate("printed")) < 80
    assert min(page.evaluate(ink)) > 180


def test_a_repository_address_adds_buttons_that_fit_and_fetch_nothing(page, small_book, tmp_path):
    address = "https://github.com/owner/book"
    cells = [new_markdown_cell("# Title\n\n## Section"), new_code_cell("1")]
    result = small_book("--stored", repository=address, index=cells)
    assert result.returncode == 0, result.stderr
    with serve(tmp_path / "_build" / "html") as base:
        tab = Tab(page, base)
        assert tab.read(HOME) == []
        expect(page.locator(f".bd-header-article a[href='{address}']")).to_be_in_viewport(ratio=1)
        page.locator(".dropdown-launch-buttons button").click()
        binder = page.get_by_role("link", name="Binder")
        expect(binder).to_be_in_viewport()
        assert binder.get_attribute("href").endswith(
            "/gh/owner/book/HEAD?urlpath=lab/tree/chapters/index.ipynb"
        )

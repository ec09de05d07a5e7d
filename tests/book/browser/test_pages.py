"""Every page, as a reader meets it on a laptop and on a phone."""

import re

import pytest
from reading import NARROWEST, PAGES, PHONE, SITE, linked_anchors, links_from, parsed, serve

from proofkit.theory.model import AXIOMS
from scripts.proofs.record import read_record

# Faults to plant in a page, by the words that must then be reported.
PLANTED = {
    "MathJax error": r'<span class="math">\(\frac{1}\)</span>',
    "unknown TeX command": r'<span class="math">\(\nosuchcommand\)</span>',
    "not typeset": r'<span class="math">\(x^{2\)</span>',
    "raw markup": r"<p>$\alpha$</p>",
    "missing asset": '<img src="no-such-image.png" alt="">',
    "request outside the book": '<img src="ELSEWHERE/index.html" alt="">',
    "the page scrolls sideways": '<div style="width: 500px">wide</div>',
    "too wide": rf'<div class="math">\[{"x + " * 60} x\]</div>',
    "cut with no cue": '<div style="overflow: hidden"><p style="width: 500px">cut</p></div>',
    "a short formula scrolls": r'<span class="math" style="width: 20px">\(x + y + z\)</span>',
    "a stranded mark": r'<p><span class="math" style="display: block">\(x\)</span>.</p>',
    "script error": "<script>noSuchFunction()</script>",
}
every_page = pytest.mark.parametrize("address", [f"chapters/{name}.html" for name in PAGES])


@every_page
def test_a_page_is_typeset_and_fits(tab, address):
    faults = tab.read(address)
    assert not faults, "\n".join(faults)


def test_every_kind_of_planted_fault_is_found(tab):
    address = "chapters/index.html"
    with serve(SITE) as elsewhere:  # a second server of our own stands for the outside world
        planted = "".join(PLANTED.values()).replace("ELSEWHERE/", elsewhere)
        html = str(parsed(address)).replace("</article>", planted + "</article>")
        tab.page.route(tab.base + address, lambda r: r.fulfill(body=html, content_type="text/html"))
        faults = tab.read(address)
    assert [kind for kind in PLANTED if not any(kind in fault for fault in faults)] == []


@pytest.mark.parametrize("name", ["own-problem", "first-proof"])
def test_no_cue_flickers_at_any_width_of_a_phone(tab, name):
    page = tab.open(f"chapters/{name}.html", PHONE)
    page.evaluate("inspect.unfold()")
    for width in range(NARROWEST, 430, 5):  # steps smaller than a code box's padding
        page.set_viewport_size(PHONE | {"width": width})
        assert page.evaluate("inspect.flickering()") == []


@every_page
def test_every_link_has_its_page_and_its_anchor(base, address):
    for target, anchor in set(links_from(address)):
        assert (SITE / target).is_file(), target
        assert not anchor or parsed(target).find(id=anchor), f"{target}#{anchor}"


@every_page
def test_links_to_a_page_land_in_view(tab, address):
    items = parsed(address).select("article [id]")
    linked = [item["id"] for item in items if item["id"] in linked_anchors()[address]]
    # Arriving at the last item leaves the most formulas to be typeset above it.
    last = (linked or [items[-1]["id"]])[-1]
    page = tab.open(f"{address}#{last}", PHONE)
    assert page.evaluate("inspect.inView", last), last
    assert page.evaluate("inspect.missedLandings", linked) == []


def test_citations_lead_from_a_theorem_down_to_a_trusted_fact_in_view(tab):
    page = tab.open("chapters/theorem1.html#T1.theorem")
    record, step = read_record(), "T1.theorem"
    while step not in AXIOMS:
        body = page.locator(f"[id='{step}'] .check-body")
        step = next(x for x in record.citations(step) if record.foundations([x]) & AXIOMS.keys())
        link = body.get_by_role("link", name=step, exact=True)
        anchor = link.get_attribute("href").partition("#")[2]
        link.click()
        page.wait_for_url(f"**#{anchor}")
        tab.settle()
        page.wait_for_function("inspect.inView", arg=anchor)


def test_the_index_to_the_paper_leads_to_each_item_itself(base):
    expected = {f"equation-{number}" for number in [5, *range(12, 37)]}
    expected |= {f"lemma-{number}" for number in range(1, 10)}
    expected |= {f"table-{number}" for number in range(2, 10)}
    expected |= {"assumption-1", "corollary-1", "theorem-1", "theorem-2", "theorem-3"}
    index = "chapters/paper-index.html"
    selector = "article td:first-child a"
    links = zip(parsed(index).select(selector), links_from(index, selector), strict=True)
    for link, (address, anchor) in links:
        name = link.get_text()
        assert anchor == re.sub(r"\((\d+)\)", r"equation \1", name).lower().replace(" ", "-")
        item = parsed(address).find(id=anchor)
        shown = (item if item.get_text() else item.parent).get_text()
        number = anchor.rpartition("-")[2]
        assert name in shown or rf"\tag{{{number}}}" in shown, (
            f"{name} is not at {address}#{anchor}"
        )
        expected.remove(anchor)
    assert not expected

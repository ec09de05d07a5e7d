"""Declare an erratum. Its box, the ledger's verdict and the errata's entry all come from this."""

from collections.abc import Sequence

from IPython.display import display

METADATA_KEY = "linimed/erratum"
HEADINGS = {
    "error": "Error in the paper",
    "gap": "Gap in the paper",
    "condition": "Unstated condition",
}


def label(step: str) -> str:
    """The anchor, on the errata page, of the entry about a step."""
    return "slip-" + step.lower().replace(".", "-")


def erratum(
    kind: str, title: str, *, steps: Sequence[str], text: str, see: Sequence[str] = ()
) -> None:
    """Show a closed box about a place where the print is wrong or falls short.

    :param kind: "error" if the line is false as printed, "gap" if it does not follow as argued,
        or "condition" if it needs something that is not said.
    :param steps: the supplement's steps that get this verdict.
    :param text: the box's paragraphs, in Markdown.
    :param see: other checks that bear on it.
    """
    if kind not in HEADINGS:
        raise ValueError(f"an erratum's kind is one of {', '.join(HEADINGS)}, not {kind!r}")
    if isinstance(steps, str) or not steps:
        raise ValueError("steps must be a list with the name of at least one step")
    heading, text = f"{HEADINGS[kind]}: {title}", text.strip()
    evidence = f"[The checks behind this verdict](errata.md#{label(steps[0])})."
    box = f":::{{admonition}} {heading}\n:class: warning dropdown\n\n{text}\n\n{evidence}\n:::"
    # nbval skips the metadata, so all that it holds is in one of the two texts as well.
    bundle = {"text/plain": f"{heading} ({', '.join([*steps, *see])})", "text/markdown": box}
    record = {"kind": kind, "title": title, "text": text, "steps": [*steps], "see": [*see]}
    display(bundle, metadata={METADATA_KEY: record}, raw=True)

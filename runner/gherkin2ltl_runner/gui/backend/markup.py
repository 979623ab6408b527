"""Reads the text and the links of HTML that no browser has drawn."""

import lxml.html
from lxml.etree import ParserError, _Element, strip_elements

from gherkin2ltl_runner.gui.model.messages import Link

_INLINE = frozenset({"a", "b", "i", "em", "strong", "span", "u", "small", "code", "mark", "font"})


def read_html(source: str) -> tuple[str, list[Link]]:
    try:
        page = lxml.html.document_fromstring(source.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except ParserError:  # it is empty
        return "", []
    strip_elements(page, "head", "script", "style", "template", with_tail=False)
    for block in (each for each in page.iter("*") if each.tag not in _INLINE):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    links = [Link(each.get("href", "").strip(), " ".join(_text_in(each).split())) for each in page.iter("a")]
    return _text_in(page), links


def _text_in(element: _Element) -> str:
    return str(element.xpath("string()"))

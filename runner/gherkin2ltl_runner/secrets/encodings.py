"""Finds a text however it is spelt: plainly, escaped for a URL, HTML or JSON, or inside base64."""

import base64
import re
from collections.abc import Iterator
from functools import cache, cached_property
from html.entities import codepoint2name

WORD = re.compile(r"[a-z0-9]+")  # no escaping changes these, in lower-case text
MIN_BASE64 = 6  # characters. A shorter stretch would turn up by chance
MAX_CUT = 200  # characters. No message shows more of a text before it cuts it short
_ESCAPES = {"\n": r"\\{1,2}n", "\r": r"\\{1,2}r", "\t": r"\\{1,2}t", " ": r"\+|&nbsp;", "'": "&apos;"}
# Not next to a letter or digit, unless that ends an escape such as %20.
_BEFORE, _AFTER = r"(?:(?<![^\W_])|(?<=%\w\w)|(?<=%25\w\w)|(?<=\\[nrt])|(?<=\\u\w{4}))", r"(?![^\W_])"


class Spelling:
    """Holds a pattern for one text, which is compiled only once something has its longest word."""

    def __init__(self, text: str, whole_word: bool = False, any_case: bool = False, in_base64: bool = False) -> None:
        self._text, self._whole_word, self._any_case, self._in_base64 = text, whole_word, any_case, in_base64
        self.word: str = max(WORD.findall(text.encode("ascii", "replace").decode().lower()), key=len, default="")

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        return (match.span() for match in self._pattern.finditer(text))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        body = "".join(map(self._piece, re.findall(r"\s+|\S", self._text)))
        return re.compile(f"{_BEFORE}{body}{_AFTER}" if self._whole_word else body, re.I if self._any_case else 0)

    def _piece(self, piece: str) -> str:
        if piece.isspace():  # a page shows any run of white space as one space
            return f"(?:{'|'.join(map(_character, sorted({' ', *piece})))}){{1,{len(piece)}}}"
        if self._in_base64 and piece in "+/":
            return f"(?:{_character(piece)}|[-_])"  # its alphabet for URLs
        return _character(piece)


def spellings(secret: str, whole_word: bool) -> Iterator[Spelling]:
    """Yield the patterns that find a secret. A whole word is found only in its own letter case."""
    yield Spelling(secret, whole_word, any_case=not whole_word)
    for gap in re.finditer(r"\s+", secret[:MAX_CUT]):
        yield Spelling(f"{secret[: gap.start()]} …", whole_word, any_case=not whole_word)
    data = secret.encode("utf-8", "replace")
    for shift in range(3):
        # The characters at each end also depend on the bytes around the secret.
        first, last = -(-shift * 4 // 3), (shift + len(data)) * 4 // 3
        if last - first >= MIN_BASE64:
            yield Spelling(base64.b64encode(bytes(shift) + data).decode()[first:last], in_base64=True)
    if len(data) >= 3:
        yield Spelling(base64.b64encode(data).decode().rstrip("="), whole_word=True, in_base64=True)


@cache
def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    code, units = ord(character), character.encode("utf-16-be", "surrogatepass").hex()
    in_url = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode("utf-8", "surrogatepass"))
    in_json = "".join(rf"\\{{1,2}}u{units[at : at + 4]}" for at in range(0, len(units), 4))
    in_html = f"&(?:amp;)?(?:#0*{code}|#x0*{code:x}|{codepoint2name.get(code, f'#{code}')});"
    # As it is, or after backslashes: one for each time that it was quoted. The longest forms come first.
    forms = [in_url, in_json, in_html, rf"\\x{code:02x}", *filter(None, [_ESCAPES.get(character)])]
    return rf"(?:(?i:{'|'.join(forms)})|\\{{0,3}}{re.escape(character)})"

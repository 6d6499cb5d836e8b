"""The text that a reader sees in a field that may or may not be HTML.

An HTML parser will not do: most fields are plain text, where `p<0.05` and `<速報>` must survive,
and tree builders take quadratic time on deep nesting. This is one pass with no tree.
"""

import html
import re


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend li main nav "
    "ol option p pre section select summary table tbody td textarea tfoot th thead tr ul"
)
_INLINE = _names(
    "a abbr b bdi bdo big cite code data dfn em font i ins kbd label mark nobr picture q rb ruby "
    "s samp small span strike strong sub sup time tt u var"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_RAW = _names("iframe noscript script style title")  # hold no tags, and are not shown
_UNSEEN = _names("audio canvas datalist head object rp rt rtc template video")
_KNOWN = _BLOCKS | _INLINE | _VOID | _RAW | _UNSEEN
_SHOWN_AS = {**dict.fromkeys(_BLOCKS, "\n\n"), "br": "\n", "sup": " ", "img": " "}
# Elements whose end tag may be left out, and the tags that then end them.
_ENDED_BY = {
    **dict.fromkeys(("rp", "rt", "rtc"), _names("rb rp rt ruby") | _BLOCKS),
    "head": _BLOCKS,
    "p": _BLOCKS,
}

_ATTRIBUTE = r"""[\s/]*+[^\s<>/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_TOKEN = re.compile(
    rf"<(?P<end>/?)(?P<name>[a-z][a-z0-9:-]*+)(?=[\s/>])(?P<attributes>(?:{_ATTRIBUTE}){{0,64}}+)"
    r"[\s/]*+>|<!--.*?(?:-->|\Z)|<!\[CDATA\[|\]\]>|<[!?][a-z\[][^<>]*+>",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_RAW_END = {name: re.compile(rf"</{name}\s*+>|\Z", re.IGNORECASE) for name in _RAW}
_QUOTED = re.compile(r""""[^"]*+"|'[^']*+'""")
_HIDDEN_STYLE = re.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|\w{2,32};|nbsp)")
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_URL = re.compile(r"https?://[!#-&*-;=?-Z_a-z~]*")


def visible_text(text: str) -> str:
    """Drop tags, comments, scripts, ruby readings and hidden elements, and decode entities."""
    if "<" in text and _is_html(text):
        return _render(text)
    return _unescape(text)


def without_urls(text: str) -> str:
    """The parts of an address are not words: /diabetes/ in a link is no mention."""
    return _URL.sub("\t", text) if "://" in text else text


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _is_html(text: str) -> bool:
    """Whether some tag cannot be prose, as `a<b and c>d` and `the <title> element` can."""
    for token in _TOKEN.finditer(text):
        if token["name"] is None:
            if token[0].endswith("-->") or token[0].lower().startswith(("<!doctype", "<![cdata")):
                return True
        elif token["end"] or "=" in token["attributes"]:
            if token["end"] or token["name"].lower() in _KNOWN:
                return True
        elif not token["attributes"] and token["name"].lower() in _SHOWN_AS:
            return True
    return False


def _is_hidden(attributes: str) -> bool:
    if _HIDDEN_STYLE.search(attributes):
        return True
    return "hidden" in _QUOTED.sub("", attributes).lower().replace("=", " ").split()


def _render(text: str) -> str:
    shown: list[str] = []
    unseen, depth = "", 0  # the element being skipped, and how many of its name are open
    position = 0
    while token := _TOKEN.search(text, position):
        if not unseen:
            shown.append(_unescape(_SPACES.sub(_collapse, text[position : token.start()])))
        position = token.end()
        if token["name"] is None:
            continue
        name, opens = token["name"].lower(), not token["end"]
        is_empty = name in _VOID or token[0].endswith("/>")
        if name in _RAW and opens and not is_empty:
            position = next(_RAW_END[name].finditer(text, position)).end()
            continue
        if name in _ENDED_BY.get(unseen, ()):
            unseen = ""
        if unseen:
            if name == unseen and not is_empty:
                depth += 1 if opens else -1
                unseen = unseen if depth else ""
        elif opens and not is_empty and (name in _UNSEEN or _is_hidden(token["attributes"])):
            unseen, depth = name, 1
        else:
            shown.append(_SHOWN_AS.get(name, ""))
    if not unseen:
        shown.append(_unescape(_SPACES.sub(_collapse, text[position:])))
    return "".join(shown).strip()


def _collapse(spaces: re.Match[str]) -> str:
    """Line breaks stay, because many systems store paragraphs as lines with only inline tags."""
    return "\n" * min(spaces[0].count("\n"), 2) or " "

"""The beginnings and ends of a title or body that could be a site's and not the article's."""

import re
from collections.abc import Iterator, Sequence

_MAX_LENGTH = 400
_MIN_PLAIN = 8  # characters, for an affix with no brackets round it
_LAST_LINES = 2

LIST_HEADING = re.compile(
    r"(?:関連(?:する|した)?|おすすめ|オススメ|最新|人気|新着|注目|過去)"
    r"の? ?(?:記事|ニュース|リンク)"
    r"|関連(?:情報|サイト|コンテンツ|ページ|キーワード|タグ)|[あ合]わせて読|こちらも|記事をもっと"
    r"|(?:人気|アクセス|記事)ランキング|バックナンバー"
    r"|(?:related|recommended|popular|trending|latest|more)"
    r" (?:articles?|stor(?:y|ies)|posts?|links?|news|content|topics|reading)"
    r"|^\W*(?:related|recommended|trending)\W*$|see also|read (?:more|next|also)|more from"
    r"|also (?:read|like)|most (?:read|popular)",
    re.IGNORECASE,
)
_LINK_LABEL = re.compile(r"[^:】]{2,20}[:】](?=.)")
_LABEL = r"【[^【】]{1,40}】|\[[^\[\]]{1,40}\]|\([^()]{1,40}\)|<[^<>]{1,40}>|〈[^〈〉]{1,40}〉"
_OPENING_LABEL = re.compile(_LABEL)
_CLOSING_LABEL = re.compile(rf"(?:{_LABEL})$")
_SIGNATURE = re.compile(rf"(?:^|(?<=[。.!?」』 ]))(?:{_LABEL})$")
_BYLINE = re.compile(r"(\([^()/:=]{1,20}[/:=])[^()]+\)")
_SITE_FIRST = re.compile(r"[^|]{2,40}\|")
# A site's name follows a bar or a dash. In Japanese a space is as rare as either.
_TITLE_CUT = re.compile(r"(?=\|)|(?<= )(?=[-/] )|(?<=[^ -~] )|(?<=[!?)\]] )|(?<=[!?」』~])")
_SENTENCE_CUT = re.compile(r"(?<=[。!?\t])|(?<=\. )|(?<=[^ -~] )")
_SENTENCE_END = re.compile(r"[。!?]|\.(?= )")


def affixes(title: str, lines: Sequence[str]) -> set[str]:
    """Candidate phrases. `lines` are the body's, stripped. A whole field is never one."""
    found = {*_title_affixes(title.strip()), *_body_affixes(lines)}
    bylines = {f"{byline[1]}*)" for affix in found if (byline := _BYLINE.fullmatch(affix))}
    labels = (label[0] for line in lines[1:] if (label := _LINK_LABEL.match(line)))
    links = {f"{label}*" for label in labels if LIST_HEADING.search(label)}  # Read more: ...
    whole = (title.strip(), lines[0] if len(lines) == 1 else "")
    plain = {affix for affix in found if "*" not in affix and affix not in whole}
    return {affix for affix in plain | bylines | links if "\n" not in affix}


def _title_affixes(title: str) -> Iterator[str]:
    closing = _CLOSING_LABEL.search(title[-50:])
    yield from (f[0] for f in (_OPENING_LABEL.match(title), _SITE_FIRST.match(title), closing) if f)
    for ending in _endings(title, _TITLE_CUT):
        if len(ending) >= _MIN_PLAIN or ending.startswith(("|", "- ")):
            yield ending


def _body_affixes(lines: Sequence[str]) -> Iterator[str]:
    if lines and (label := _OPENING_LABEL.match(lines[0])):
        yield label[0]
    for line in lines:
        if line[-1] in ")]】" and (signature := _SIGNATURE.search(line, max(len(line) - 50, 0))):
            yield signature[0]
    for line in lines[-_LAST_LINES:]:
        yield from (end for end in _endings(line, _SENTENCE_CUT) if len(end) >= _MIN_PLAIN)
    if len(lines) == 1:  # a page flattened into one line has its header there too
        for end in _SENTENCE_END.finditer(lines[0], _MIN_PLAIN, _MAX_LENGTH):
            yield lines[0][: end.end()]


def _endings(text: str, cuts: re.Pattern[str]) -> list[str]:
    found = cuts.finditer(text, max(len(text) - _MAX_LENGTH, 1))
    return [text[cut.start() :].strip() for cut in found]

"""Finding the clear boilerplate of a set of articles, with or without their sources.

A pattern is clear when many articles repeat it, nearly always at the edge of their own text, and
it is not simply the name of their subject.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ahocorasick_rs import AhoCorasick

from sakuin.events import Article, Keyword
from sakuin.text.affixes import LIST_HEADING, affixes
from sakuin.text.boilerplate import Boilerplate, Pattern, is_prose, mask
from sakuin.text.folding import keyword_key, normalize
from sakuin.text.words import written_words

_MAX_ARTICLES = 20_000
_MAX_PATTERNS = 1_000  # of lines, and of phrases
_MAX_LINE = 500
# Many articles: this many and this share of them all, or else of one source.
_MANY_OF_ALL = 8, 0.003
_MANY_OF_SOURCE = 5, 0.03
_NEARLY_ALWAYS = 0.75
_OWN_PROSE = 30  # characters in a line of running text that no other article has
_LAST_LINES = 4  # may be a footer even if one is prose
_FOOTER_LINES = 16  # further from the end, what repeats is more likely the rows of a table
_RARE = 0.05  # of articles
_VERY_RARE = 0.005
_DECORATION = re.compile(r"^\W+|\W+$")


def find_boilerplate(articles: Sequence[Article], keywords: Sequence[Keyword] = ()) -> Boilerplate:
    """`articles` are clean. A label that is just one of the `keywords` is never boilerplate."""
    # A story sent twice does not make its sentences boilerplate.
    distinct = list({article.body or article.title: article for article in articles}.values())
    corpus = _Corpus(distinct[:: len(distinct) // _MAX_ARTICLES + 1])
    lines = corpus.repeated_lines()
    phrases = corpus.without(Boilerplate(lines)).repeated_phrases()
    names = {keyword_key(name) for k in keywords for name in (k.keyword, *k.synonyms)}
    return Boilerplate([*lines, *(p for p in phrases if keyword_key(_bare(p.text)) not in names)])


class _Corpus:
    def __init__(self, articles: Sequence[Article]) -> None:
        self._articles = articles
        self._sizes = Counter(article.source for article in articles)
        self._lines = [_lines_of(mask(article.body)) for article in articles]
        self._titles = [mask(article.title) for article in articles]
        self._counts = Counter(line for lines in self._lines for line in set(lines))
        self._repeated = {line for line, n in self._counts.items() if n >= _MANY_OF_SOURCE[0]}

    def without(self, boilerplate: Boilerplate) -> _Corpus:
        articles = [replace(a, body=boilerplate.remove("", a.body)[1]) for a in self._articles]
        return _Corpus(articles) if boilerplate else self

    def repeated_lines(self) -> list[Pattern]:
        rows: defaultdict[str, set[int]] = defaultdict(set)
        for row, lines in enumerate(self._lines):
            for line in self._repeated.intersection(_edge_lines(lines, self._repeated)):
                rows[line].add(row)
        found = {
            line: at
            for line, at in rows.items()
            if len(at) >= _NEARLY_ALWAYS * self._counts[line]
            and self._are_many(at)
            and _has_words(line)
        }
        return [
            Pattern("block" if _is_list_heading(line) else "line", self._as_written(line, at))
            for line, at in self._except_subjects(found)
        ]

    def repeated_phrases(self) -> list[Pattern]:
        rows: defaultdict[str, set[int]] = defaultdict(set)
        for row, (title, lines) in enumerate(zip(self._titles, self._lines, strict=True)):
            for affix in affixes(title, lines):
                rows[affix].add(row)
        many = [affix for affix, at in rows.items() if self._are_many(at) and _has_words(affix)]
        texts = ("\n".join((self._titles[row], *lines)) for row, lines in enumerate(self._lines))
        holders = _holders([affix.partition("*")[0] for affix in many], texts)
        roaming = [
            affix
            for affix in many
            if len(rows[affix]) < _NEARLY_ALWAYS * len(holders[affix.partition("*")[0]])
        ]
        # Sentences that stand anywhere can meet at the end by chance.
        sentences = list(filter(is_prose, roaming))
        fixed = {a for a in many if not any(sentence in a for sentence in sentences)} - {*roaming}
        found: dict[str, set[int]] = {}
        # Longest first, wildcards before all: a part counts only where the whole is missing.
        for affix in sorted(fixed, key=lambda affix: ("*" not in affix, -len(affix), affix)):
            wholes = (a for a in found if affix in a or ("*" in a and a.split("*")[0] in affix))
            at = rows[affix].difference(*map(found.__getitem__, wholes))
            if self._are_many(at):
                found[affix] = at
        # A paragraph may end the same way in every article on a subject, as with a definition.
        return [
            Pattern("phrase", self._as_written(affix, at))
            for affix, at in self._except_subjects(found)
            if not (is_prose(affix) and self._share_a_subject(at))
        ]

    def _are_many(self, rows: set[int]) -> bool:
        if len(rows) < _MANY_OF_SOURCE[0]:
            return False
        if len(rows) >= max(_MANY_OF_ALL[0], _MANY_OF_ALL[1] * len(self._articles)):
            return True
        return any(
            source and count >= max(_MANY_OF_SOURCE[0], _MANY_OF_SOURCE[1] * self._sizes[source])
            for source, count in Counter(self._articles[row].source for row in rows).items()
        )

    def _except_subjects(self, found: dict[str, set[int]]) -> list[tuple[str, set[int]]]:
        """The most widespread candidates, but for those that say what their articles are about."""
        ranked = sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))[:_MAX_PATTERNS]
        needles = [n for text, _ in ranked for n in (_bare(text), *written_words(text))]
        own = [
            "\n".join(line for line in lines if line not in self._repeated) or title
            for title, lines in zip(self._titles, self._lines, strict=True)
        ]
        holders = _holders(needles, own)

        def is_echoed(needle: str, text: str, rows: set[int]) -> bool:
            """Whether the articles use it outside the candidate, and so do other articles."""
            held = holders[needle]
            inside = 0 if text in self._repeated else text.count(needle)
            fixed = text.partition("*")[0]
            again = sum(held[row] > inside * own[row].count(fixed) for row in rows)
            # The fewer articles a candidate is in, the less it takes to give it the benefit.
            share = _NEARLY_ALWAYS if len(rows) > _VERY_RARE * len(own) else 1 - _NEARLY_ALWAYS
            if needle == _bare(text) and again == len(rows):
                return True
            return again >= share * len(rows) and len(held.keys() - rows) > len(rows) / 4

        def names_subject(text: str, rows: set[int]) -> bool:
            if is_echoed(_bare(text), text, rows):  # a tag, such as 【糖尿病】
                return True
            rare = _RARE * len(self._articles)
            words = (word for word in written_words(text) if len(holders[word]) < rare)
            is_label = _is_list_heading(text) or text[0] in "【[("
            return not is_label and any(is_echoed(word, text, rows) for word in words)

        return [(text, rows) for text, rows in ranked if not names_subject(text, rows)]

    def _share_a_subject(self, rows: set[int]) -> bool:
        """Whether the titles have a word in common that most other titles lack."""
        titles = self._titles
        words = Counter(word for row in sorted(rows) for word in written_words(titles[row]))
        return any(
            sum(word in titles[row] for row in rows) >= _NEARLY_ALWAYS * len(rows)
            and sum(word in title for title in titles) < len(titles) / 2
            for word, _ in words.most_common(3)
        )

    def _as_written(self, masked: str, rows: set[int]) -> str:
        """The text with the case and numbers that its first article has."""
        article = self._articles[min(rows)]
        fixed, *rest = masked.partition("*")
        written = re.search(
            re.escape(fixed).replace("0", "[0-9]++"),
            f"{article.title}\n{article.body}",
            re.IGNORECASE,
        )
        return (written[0] if written else normalize(fixed)) + "".join(rest)


def _holders(needles: Sequence[str], texts: Iterable[str]) -> dict[str, Counter[int]]:
    """How often each text holds each needle."""
    found: dict[str, Counter[int]] = {needle: Counter() for needle in needles}
    automaton = AhoCorasick(list(found), store_patterns=True)
    for row, text in enumerate(texts if found else ()):
        for needle in automaton.find_matches_as_strings(text, overlapping=True):
            found[needle][row] += 1
    return found


def _lines_of(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("\n"))))


def _edge_lines(lines: list[str], repeated: set[str]) -> Iterator[str]:
    """The lines before and after an article's own prose."""
    own = [i for i, line in enumerate(lines) if line not in repeated]
    prose = [i for i in own if len(lines[i]) >= _OWN_PROSE and is_prose(lines[i])]
    if prose:
        yield from lines[: prose[0]]
        yield from lines[-min(max(len(lines) - prose[-1], _LAST_LINES), _FOOTER_LINES) :]
    elif own:  # short or formulaic, so trust only the very ends
        yield from lines[: own[0]]
        yield from lines[own[-1] :]
    else:
        yield from lines[1:][-_LAST_LINES:]
    yield from filter(_is_list_heading, lines[1:])


def _bare(text: str) -> str:
    return _DECORATION.sub("", text)


def _has_words(text: str) -> bool:
    return len(text) <= _MAX_LINE and any(map(str.isalpha, text))


def _is_list_heading(line: str) -> bool:
    is_item = line.startswith("・")
    return (
        len(line) <= 40 and not is_item and not is_prose(line) and bool(LIST_HEADING.search(line))
    )

"""A list of fixed patterns, such as bylines and footers, and their removal from articles."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ahocorasick_rs import AhoCorasick, Implementation

from sakuin.errors import DataError
from sakuin.text.folding import normalize

Kind = Literal["phrase", "line", "block"]

_KINDS: tuple[Kind, ...] = ("phrase", "line", "block")
_HEADER = """\
# Boilerplate: text that is removed from every article before it is read. One pattern a line:
#   phrase: TEXT   wherever it stands; * is up to 40 characters, or if last the rest of the line
#   line: TEXT     a line of the body that is just this
#   block: TEXT    such a line, and the list that follows it
# Case is ignored, and any number matches any other. To change a model's list, edit a copy of
# this file and train again with --boilerplate.
"""
_MAX_BLOCK_LINES = 30
_NUMBER = re.compile(r"[0-9]+")
_STARS = re.compile(r"\*+")
_ANCHOR = 12  # characters of a phrase that are looked for before its expression is tried
_MAX_ITEM = 150
_BULLETS = "・*●◆▶→>-"
_PROSE = re.compile(rf"[^■{_BULLETS}].*[。.][)」』\"']?")


@dataclass(frozen=True, slots=True)
class Pattern:
    kind: Kind
    text: str
    """Normalised."""


def mask(text: str) -> str:
    """Text without what patterns ignore: case, and which number stands where."""
    return _NUMBER.sub("0", text.lower())


def is_prose(line: str) -> bool:
    """Whether a stripped line is running text, and not a heading, label or list item."""
    return bool(_PROSE.fullmatch(line))


def _may_be_text(line: str) -> bool:
    return len(line) > _MAX_ITEM or is_prose(line)


class Boilerplate:
    """Patterns, ready to be removed from clean text."""

    def __init__(self, patterns: Iterable[Pattern] = ()) -> None:
        self.patterns = tuple(dict.fromkeys(patterns))
        self._lines = {mask(p.text): p for p in self.patterns if p.kind != "phrase"}
        # Masking every line would cost more than all the rest, so a line's first and last
        # characters are tried first.
        digits = {"0": "0123456789"}
        self._line_ends = {
            first + last
            for line in self._lines
            for first in digits.get(line[0], line[0])
            for last in digits.get(line[-1], line[-1])
        }
        phrases = [p for p in self.patterns if p.kind == "phrase"]
        self._phrases = [(p, _compile(p.text)) for p in sorted(phrases, key=lambda p: -len(p.text))]
        self._anchors = AhoCorasick(
            [longest_fixed_part(pattern.text.lower())[:_ANCHOR] for pattern, _ in self._phrases],
            implementation=Implementation.DFA,
        )

    def __len__(self) -> int:
        return len(self.patterns)

    def remove(self, title: str, body: str, met: set[Pattern] | None = None) -> tuple[str, str]:
        """A clean title and body without the patterns. Those that were met are added to `met`."""
        met = set() if met is None else met
        if self._lines:
            body = "\n".join(self._own_lines(body, met))
        if self._phrases:
            title, body = self._without_phrases(title, met), self._without_phrases(body, met)
        return title, body

    def _own_lines(self, body: str, met: set[Pattern]) -> Iterator[str]:
        block_lines = 0  # that may still be dropped
        has_bullets = False
        for line in body.split("\n"):
            if not (bare := line.strip()):
                yield line
            elif (bare[0] + bare[-1]).lower() in self._line_ends and (
                pattern := self._lines.get(mask(bare))
            ):
                met.add(pattern)
                if pattern.kind == "block":
                    block_lines, has_bullets = _MAX_BLOCK_LINES, False
                yield ""
            elif block_lines and (bare[0] in _BULLETS or not (has_bullets or _may_be_text(bare))):
                block_lines, has_bullets = block_lines - 1, bare[0] in _BULLETS
            else:
                block_lines = 0
                yield line

    def _without_phrases(self, text: str, met: set[Pattern]) -> str:
        hits = self._anchors.find_matches_as_indexes(text.lower(), overlapping=True)
        for i in sorted({hit[0] for hit in hits}) if hits else ():
            pattern, expression = self._phrases[i]
            text, count = expression.subn("\t", text)
            if count:
                met.add(pattern)
        return text

    def to_text(self) -> str:
        return _HEADER + "".join(f"{p.kind}: {p.text}\n" for p in self.patterns)

    @classmethod
    def from_text(cls, text: str, name: str = "boilerplate") -> Boilerplate:
        """Read what `to_text` writes. A line that names no kind is a phrase."""
        patterns = []
        for number, line in enumerate(map(str.strip, normalize(text).split("\n")), 1):
            if not line or line.startswith("#"):
                continue
            label, colon, rest = line.partition(":")
            named = [kind for kind in _KINDS if colon and kind == label.strip().lower()]
            pattern = Pattern(named[0], rest.strip()) if named else Pattern("phrase", line)
            if not (longest_fixed_part(pattern.text) if pattern.kind == "phrase" else pattern.text):
                raise DataError(
                    f"{name}, line {number}: {line!r} has no fixed text to look for. "
                    "Add some, or remove the line."
                )
            patterns.append(pattern)
        return cls(patterns)

    @classmethod
    def load(cls, path: Path) -> Boilerplate:
        try:
            return cls.from_text(path.read_text(encoding="utf-8-sig"), str(path))
        except UnicodeDecodeError:
            raise DataError(f"{path} is not UTF-8. Save it as UTF-8.") from None
        except OSError as error:
            raise DataError(f"Cannot read {path}: {error.strerror}.") from None


def longest_fixed_part(phrase: str) -> str:
    """The longest part of a pattern that every match holds."""
    return max(map(str.strip, re.split(r"[0-9*]+", phrase)), key=len)


def _compile(phrase: str) -> re.Pattern[str]:
    parts = [_NUMBER.sub("[0-9]{1,20}", re.escape(part)) for part in _STARS.split(phrase)]
    # Each gap is atomic: it ends at the first place where the next part fits, and never retries.
    gaps = (f"(?>.{{0,40}}?{part})" if part else ".*" for part in parts[1:])
    expression = parts[0] + "".join(gaps)
    # A phrase that starts or ends in a Latin word takes only whole words.
    before = "(?<![A-Za-z])" if re.match("[A-Za-z]", phrase) else ""
    after = "(?![A-Za-z])" if re.match("[A-Za-z]", phrase[-1]) else ""
    return re.compile(before + expression + after, re.IGNORECASE)

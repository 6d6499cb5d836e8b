"""Near-duplicates: one story, syndicated twice.

Overall likeness cannot tell a copy from a template: two notices that differ in one word are more
alike than a story and its copy with a credit line. But syndication only adds or trims whole
sentences, while a template changes words inside them. So two articles are copies when every
sentence of one is in the other. Copies from different sources may also each end in their own
short credit line. Spacing, punctuation, width and case do not count.

A signature is uint32s: the letter count, the credit line's hash, then the sentences' hashes,
longest sentence first.
"""

import re
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from sakuin.index.matches import Card
from sakuin.text.characters import CodeTable
from sakuin.text.documents import END, Passages

MIN_LETTERS = 40
"""Less is not a story. Unrelated articles often share a text as short as "Notice"."""
MIN_LENGTH_RATIO = 0.6
MAX_CREDIT_LETTERS = 60
MIN_SENTENCES_BESIDE_CREDIT = 4
MAX_SENTENCES = 200

_BREAKS = END + "\n。.!?:|/()[]【】〔〕〈〉《》<>"
_SKIP, _BREAK = 0, 1


def _letter_code(character: str) -> int:
    if character in _BREAKS:
        return _BREAK
    if character.isalnum() or character in "+#":  # HER2+ is not HER2
        return zlib.crc32(character.encode()) >> 1 | 2
    return _SKIP


_letter_codes = CodeTable(_letter_code)


def signatures(passages: Passages) -> list[bytes]:
    """A signature for each title and body in turn; empty if they are too short."""
    count = len(passages.texts) // 2
    if not count:
        return []
    codes = _letter_codes(passages.folded)
    if " - " in passages.joined:  # as in "Headline - Outlet"
        codes[[found.start() for found in re.finditer(" - ", passages.joined)]] = _BREAK
    breaks = np.flatnonzero(codes == _BREAK)
    codes = codes[codes != _SKIP]
    ends = np.flatnonzero(codes == _BREAK)
    starts = np.append(0, ends[:-1] + 1)
    # A sentence's hash is a sum over its pairs of neighbouring letters, the breaks included.
    pairs = np.roll(codes, 1)
    pairs ^= pairs >> 7
    pairs += np.uint32(0x85EBCA6B)
    pairs *= codes
    hashes = np.add.reduceat(pairs, starts, dtype=np.uint32)

    real = ends > starts
    hashes, lengths = hashes[real], (ends - starts)[real]
    owners = np.searchsorted(passages.starts[2::2], breaks[real], side="right")
    bounds = np.searchsorted(owners, np.arange(count + 1)).tolist()
    letters = np.bincount(owners, lengths, count).astype(int).tolist()
    credits = np.where(lengths <= MAX_CREDIT_LETTERS, hashes, 0).tolist()
    ranked = hashes[np.argsort((owners << 32) - lengths, kind="stable")]

    return [
        _packed(length, credits[end - 1], ranked[start:end]) if length >= MIN_LETTERS else b""
        for length, start, end in zip(letters, bounds, bounds[1:], strict=False)
    ]


def _packed(letters: int, credit: int, sentences: NDArray[np.uint32]) -> bytes:
    if len(sentences) > MAX_SENTENCES:
        rest = sentences[MAX_SENTENCES:].sum(dtype=np.uint32)
        sentences = np.append(sentences[:MAX_SENTENCES], rest)
    return struct.pack("II", letters, credit) + sentences.tobytes()


def anchors(signature: bytes) -> tuple[bytes, ...]:
    """The two longest sentences. Only articles that share one need comparing."""
    first, second = signature[8:12], signature[12:16]
    if second and second != first:
        return first, second
    return (first,) if first else ()


def are_copies(first: Card, second: Card) -> bool:
    one, other = memoryview(first.signature).cast("I"), memoryview(second.signature).cast("I")
    if not one or not other or min(one[0], other[0]) < MIN_LENGTH_RATIO * max(one[0], other[0]):
        return False
    these, those = set(one[2:]), set(other[2:])
    two_sources = first.source and second.source and first.source != second.source
    if two_sources and len(these & those) >= MIN_SENTENCES_BESIDE_CREDIT:
        credits = {one[1], other[1]}
        these, those = these - credits, those - credits
    return these <= those or those <= these

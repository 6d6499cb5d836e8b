"""Texts that make careless text code take quadratic time when they are repeated."""

from sakuin.events import Keyword

KEYWORDS = [Keyword(keyword) for keyword in ("がん", "喘息", "パン", "lung cancer", "ALL", "2型")]

AWKWARD = {
    "one long line": "小児の喘息と肺がんの検診について lung cancer の専門医が話した。",
    "one word": "喘息",
    "one kana word": "がん",
    "one English word": "all ",
    "one letter": "a",
    "digits": "2",
    "spaces": " ",
    "line breaks": "\n",
    "combining marks": "\u0301\u0316",
    "open brackets": "<",
    "unclosed tags": "<a b ",
    "unclosed quotes": "</b><a b=\"<a c='",
    "unclosed comments": "<!--",
    "nested elements": "<div><b>",
    "nested hidden elements": "<p></p><span hidden>",
    "scripts": "</b><script></scrip",
    "entities": "&#&amp",
    "addresses": "http://",
    "bylines": "(オフィスエムツー/",
}

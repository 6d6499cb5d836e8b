from .analyzer import Analyzer, train_analyzer
from .boilerplate import Boilerplate
from .documents import Documents
from .folding import keyword_key
from .markup import visible_text
from .mentions import MentionFinder, Mentions, Span

__all__ = [
    "Analyzer",
    "Boilerplate",
    "Documents",
    "MentionFinder",
    "Mentions",
    "Span",
    "keyword_key",
    "train_analyzer",
    "visible_text",
]

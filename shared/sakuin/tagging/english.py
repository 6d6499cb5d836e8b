"""English noun phrases, found with word lists and endings in place of a tagger."""

import re
from collections.abc import Iterator

from sakuin.text.english import STOP_WORDS
from sakuin.text.inflection import word_forms

# Verbs that are seldom nouns. Their participles can still modify one: distributed systems.
_VERBS = """
accept accomplish achieve acquire adapt add adjust adopt affect agree aim allow analyse analyze
announce appear apply argue arise ask assess assign assist assume attain avoid become begin believe
bring calculate carry characterize choose clarify combine come compare compose compute concern
conclude conduct confirm consider consist constitute construct contain continue contribute convert
create decide define deliver demonstrate depend derive describe detect determine develop devise
differ discover discuss distinguish eliminate emerge emphasize employ enable encounter encourage
enhance ensure establish evaluate evolve examine exceed exhibit exist expand expect explain exploit
explore express extend extract facilitate fail find follow formulate generalize generate get give
go guarantee handle happen help highlight identify illustrate implement imply impose improve include
incorporate indicate integrate intend interpret introduce investigate involve keep know lead let
look maintain make manage maximize meet minimize modify observe obtain occur offer operate optimize
outline outperform overcome perform permit possess predict prefer prepare present preserve prevent
produce promote propose prove provide put reach realize receive recognize recommend reduce refer
reflect relate rely remain remove replace represent require resolve reveal satisfy say see seek seem
select send serve show simplify simulate solve specify suffer suggest summarize take tell tend think
treat try turn understand use utilize validate vary verify want yield alleviate appreciate attract
belong conform converge correspond disappear earn enjoy ignore inform inspire justify motivate
participate perceive pose possess raise replicate restrict retain retrieve speak succeed suppress
survive teach threaten undergo undertake write
"""
# Nouns as often as verbs. They are taken for verbs where the words round them say so.
_NOUNS_OR_VERBS = """
access account address approach attempt benefit build capture cause change control cover deal
decrease design display estimate feature focus form increase influence limit measure model need play
report result review run set study support test work act call check claim conflict drive exchange
gain grow hold launch learn move plan process read release search share start transfer
"""
_BREAKS = """
able according across additional available became began beyond brought came capable certain chose
chosen currently despite different due e.g enough et al far found gave given got i.e important
instead kept known least led less like likely made main met namely necessary new novel numerous one
paper article author authors particular possible previous rather recent regarding said saw seen
shown significant sought suitable taken three told took two unlike useful various versus vs went
whilst well way ways first second besides never whenever four five six ten third last next later
and/or called soon prior today now driven written built drawn held gone grown taught
"""
# Adjectives that judge or place a thing, and are no part of its name.
_JUDGEMENTS = """
above accurate actual adequate alternative appropriate arbitrary bad basic best better big broad
classic classical common complete comprehensive considerable contemporary conventional convenient
corresponding crucial current desired detailed easy effective efficient entire essential excellent
existing explicit extensive few final full fundamental future general good great greater higher
huge improved interesting key large larger largest latest leading little lower major minor modern
original overall popular potential powerful practical precise preliminary primary promising proper
proposed relevant respective resultant resulting selected similar simple single small smaller
so-called special specific standard state-of-the-art substantial successful sufficient superior
systematic traditional typical underlying unique usual well-known whole wide
"""
_AUXILIARIES = "can could may might must shall should will would we they which not also"
_DETERMINERS = "a an the this these those its their our his her how whether"
_PREPOSITIONS = ("at", "by", "for", "in", "of", "on", "to", "when", "while", "with")
_NOT_ADVERBS = "anomaly assembly butterfly daily early elderly family italy july monopoly supply"


def _forms(verbs: str) -> frozenset[str]:
    return frozenset(form for verb in verbs.split() for form in word_forms(verb, is_head=True))


_VERB_FORMS = _forms(_VERBS)
_AMBIGUOUS_FORMS = _forms(_NOUNS_OR_VERBS)
_BREAK_WORDS = STOP_WORDS | frozenset(_BREAKS.split())
_LEADING = frozenset(_JUDGEMENTS.split())
_BEFORE_VERB = frozenset(_AUXILIARIES.split())
_BEFORE_NOUN = frozenset(_DETERMINERS.split())
_BEFORE_MODIFIER = _BEFORE_NOUN | {*_PREPOSITIONS, "", ",", ".", ":", "and", "from", "using"}
_NOUNS_IN_LY = frozenset(_NOT_ADVERBS.split())

_TOKEN = re.compile(r"\w+(?:[-/'.]\w+)*\+*|\S")
_PLURAL = re.compile(r"[a-z-]{2,}(?<![sui'])(?<!ic)(?<!serie)(?<!new)(?<!system)s")
_NO_HEAD = re.compile(r".*(?:[^e]ed|[^t]able|ible|ous|ful|less|ical)|[0-9.,/-]+|.")


def noun_phrases(sentence: str) -> Iterator[str]:
    tokens = [*_TOKEN.findall(sentence), ""]
    words = ["", *(token.lower() for token in tokens), ""]
    run: list[str] = []
    for token, before, word, after in zip(tokens, words, words[1:], words[2:], strict=False):
        is_acronym = len(token) > 1 and token.isupper()
        belongs = is_acronym or _continues(before, word, after, bool(run))
        # A modifier is singular, so a plural ends its phrase, and what follows is often the verb.
        if run and _PLURAL.fullmatch(run[-1].lower() if token.islower() else run[-1]):
            belongs = is_acronym
        if belongs:
            run.append(token)
        elif run:
            if phrase := _trimmed(run):
                yield phrase
            run = []


def _trimmed(run: list[str]) -> str:
    start, end = 0, len(run)
    while end and _lacks_head(run[end - 1]):
        end -= 1
    while start < end and run[start].lower() in _LEADING:
        start += 1
    return " ".join(run[start:end])


def _lacks_head(word: str) -> bool:
    lower = word.lower()
    is_acronym = len(word) > 1 and word.isupper()
    return not is_acronym and (lower in _LEADING or bool(_NO_HEAD.fullmatch(lower)))


def _continues(before: str, word: str, after: str, is_open: bool) -> bool:
    """Whether a word belongs in a noun phrase. `is_open` says that the one before it did."""
    if not word[:1].isalnum() or word in _BREAK_WORDS or word.replace(".", "").isdigit():
        return False
    is_followed = after[:1].isalnum() and after not in _BREAK_WORDS
    follows_article = not is_open and before in _BEFORE_MODIFIER
    if word.endswith("ly") and word not in _NOUNS_IN_LY:  # a maximally entangled state
        return follows_article and is_followed and not after.endswith("ing")
    if after in _BEFORE_NOUN and word.endswith(("ed", "ing")):
        return False
    if word.endswith("ed"):  # an extended model, but the authors extended models
        return follows_article or before.endswith("ly") or (is_open and word not in _VERB_FORMS)
    if word.endswith("ing"):
        if is_open:  # problem solving, but systems solving problems
            return word not in _VERB_FORMS or not is_followed
        if is_followed and before in _PREPOSITIONS:  # for designing filters
            return False
        return word not in _VERB_FORMS or (is_followed and before in _BEFORE_NOUN)
    if word in _VERB_FORMS or before in _BEFORE_VERB:
        return False
    is_verb_like = (before in ("to", "that"), after in _BEFORE_NOUN, word in _AMBIGUOUS_FORMS)
    return sum(is_verb_like) < 2

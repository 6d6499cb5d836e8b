"""English words: which are function words, and their stems."""

import threading

import Stemmer

_STOP_WORDS = """
a about above after again against all almost along already also although always am among an and
another any are aren around as at be because been before being below between both but by can cannot
could couldn did didn do does doesn doing don done down during each either else etc even ever every
few for from further had hadn has hasn have haven having he hence her here hers herself him himself
his how however i if in into is isn it its itself just ll many may me might more most much must my
myself neither no nor not now of off often on once only onto or other others otherwise our ours
ourselves out over own per perhaps quite rather re s same several shall she should shouldn since so
some still such than that the their theirs them themselves then there thereby therefore these they
this those though through throughout thus to together too toward towards under unless until up upon
us ve very via was wasn we were weren what whatever when where whereas whether which while who whom
whose why will with within without would wouldn yet you your yours yourself
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_local = threading.local()


def stem(word: str) -> str:
    if not hasattr(_local, "stemmer"):  # a stemmer serves one thread
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return str(_local.stemmer.stemWord(word))

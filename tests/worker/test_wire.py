import base64
from datetime import UTC
from types import SimpleNamespace

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.clicks.feedback import UNDATED, Feedback
from sakuin.events import Article
from sakuin.index.matches import Card, Match
from sakuin.index.shard import ShardOutput
from sakuin.index.versions import Arrival, Versioned
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.stages import wire
from sakuin_stream.worker.stages.rejects import reject_message

GENERATION = Generation("p", "model", "name", "intake", {"p.listings": 3})

quick = settings(max_examples=50, derandomize=True, deadline=None)
names = st.text(min_size=1)
labels = st.none() | st.text()
times = st.none() | st.datetimes(timezones=st.just(UTC))
cards = st.builds(Card, st.text(), labels, labels, times, st.binary())


@quick
@given(st.builds(Article, names, st.text(), st.text(), labels, labels, times, times, st.booleans()))
def test_a_version_comes_back_whole(article):
    version = Versioned.of(article, Arrival(1_700_000_000_000, 2, 2**40))
    assert wire.read_version(wire.version_message(GENERATION, version).value) == version


@quick
@given(
    st.lists(
        st.builds(Match, names, names, st.floats(0, 1), st.booleans(), cards)
        | st.builds(Match, names, names, st.just(0.0), st.just(False), st.none())
    )
)
def test_matches_and_retractions_come_back_whole(matches):
    messages = list(wire.match_messages(GENERATION, ShardOutput(matches, {"gone": None})))
    assert wire.read_matches(messages) == (matches, {b"gone": None})


def test_only_feedback_that_ages_goes_to_the_expiring_topic():
    dated = [Feedback("page", "a", reader, 738_000, 1000, 0) for reader in range(1200)]
    undated = [Feedback("page", "a", 1, UNDATED, 1000, 0)]
    messages = list(wire.feedback_messages(GENERATION, dated + undated))
    for topic, states in (GENERATION.feedback, dated), (GENERATION.lasting_feedback, undated):
        assert wire.read_feedback(each for each in messages if each.topic == topic) == states


def test_a_huge_reject_fits_a_default_kafka_record():
    huge = b"\x00\xff" * 4_000_000
    record = SimpleNamespace(topic="t", partition=0, offset=1, key=huge, value=huge)
    value = reject_message(GENERATION, record, "why " * 100_000).value
    reject = orjson.loads(value)
    assert len(value) < 1_000_000
    assert reject["truncated"]
    assert huge.startswith(base64.b64decode(reject["value_base64"]))

from sakuin.events import Keyword
from sakuin.index.catalog import Catalog
from tests.index.builders import NOW

TRAINED = Keyword("Asthma", "disease", ("喘息",))


def after(*records):
    return list(Catalog.of([TRAINED]).with_keywords(records).keywords.values())


def test_a_name_alone_keeps_what_the_model_has():
    assert after(Keyword("asthma")) == [Keyword("asthma", "disease", ("喘息",))]


def test_only_the_last_record_counts_so_compaction_changes_nothing():
    earlier = Keyword("Asthma", "topic", ("ぜんそく",)), Keyword("Asthma", deleted=True)
    assert after(*earlier, Keyword("Asthma")) == [TRAINED]


def test_a_definition_or_an_editor_replaces_what_the_model_has():
    for record in Keyword("Asthma", "topic"), Keyword("Asthma", by="editor", at=NOW):
        assert after(record) == [record]

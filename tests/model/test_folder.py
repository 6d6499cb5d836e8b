import base64
import shutil
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import pytest

from sakuin import ConfigError, Model, ModelError

RELEASE = Path(__file__).parents[1] / "kafka/worker/released/0.1.0.tar.xz"


@pytest.fixture
def copy(model_dir, tmp_path):
    return shutil.copytree(model_dir, tmp_path / "model")


def test_a_loaded_model_is_the_same_model(model, model_dir, sample):
    loaded = Model.load(model_dir)
    assert loaded.id == model.id == replace(loaded).id
    assert loaded.keywords == model.keywords
    ours, theirs = (
        one.match(one.encode(sample.new_articles), one.keyword_set(one.keywords))
        for one in (model, loaded)
    )
    assert np.array_equal(ours.score, theirs.score)


def test_it_holds_no_pickle_and_no_ids(model_dir, sample):
    ids = {sample.clicks[0].user_id.encode(), sample.articles[0].id.encode()}
    for path in filter(lambda path: path.is_file(), model_dir.rglob("*")):
        content = path.read_bytes()
        assert not any(one in content for one in ids), path
        if path.suffix == ".npy":
            assert np.load(path, allow_pickle=False).dtype.kind in "fiu"
        elif path.suffix == ".json":
            orjson.loads(content)
        else:
            assert path.name in ("trees.ubj", "boilerplate.txt")


def test_it_serves_without_gensim_or_scikit_learn(model_dir):
    script = """
import sys
sys.modules.update(gensim=None, sklearn=None, implicit=None)
import sakuin
indexer = sakuin.Indexer(sakuin.Model.load(sys.argv[1]))
print(*(listing.keyword for listing in indexer.add([{"id": "a", "title": "喘息の治療"}])))
"""
    done = subprocess.run([sys.executable, "-c", script, model_dir], capture_output=True, text=True)
    assert "喘息" in done.stdout.split(), done.stderr


def test_a_changed_or_missing_file_is_named(copy):
    path = copy / "scdv" / "idf.npy"
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ModelError, match=r"idf\.npy has changed"):
        Model.load(copy)
    path.unlink()
    with pytest.raises(ModelError, match=r"idf\.npy is missing"):
        Model.load(copy)


def test_a_later_format_is_refused(copy):
    manifest = orjson.loads((copy / "manifest.json").read_bytes())
    (copy / "manifest.json").write_bytes(orjson.dumps(manifest | {"format": 99}))
    with pytest.raises(ModelError, match="format 99"):
        Model.load(copy)


def test_a_model_of_format_1_scores_as_it_did_in_its_release(sample, tmp_path):
    with tarfile.open(RELEASE) as archive:
        archive.extractall(tmp_path, filter="data")
    published = {
        key: orjson.loads(base64.b64decode(value))
        for topic, _, _, key, value in orjson.loads((tmp_path / "topics.json").read_bytes())
        if topic.endswith(".listings") and value
    }
    model = Model.load(tmp_path / "model")
    articles = {article.id: article for article in sample.articles}
    names = {keyword.keyword: keyword for keyword in model.keywords}
    listed = [
        (articles[item["id"]], names[listing["keyword"]], item["score"])
        for listing in published.values()
        for item in listing["items"]
        if listing["keyword"] in names and item["title"] == articles[item["id"]].title
    ]
    assert len(listed) > 50
    assert {listing["model"] for listing in published.values()} == {model.id}

    model.save(tmp_path / "again")
    for each in model, Model.load(tmp_path / "again"):
        assert all(each.explain(*pair).score == score for *pair, score in listed)


def test_other_folders_are_no_models(tmp_path):
    with pytest.raises(ModelError, match="sakuin train"):
        Model.load(tmp_path)
    (tmp_path / "manifest.json").write_text("[]")
    with pytest.raises(ModelError, match="damaged"):
        Model.load(tmp_path)


def test_saving_replaces_a_model_and_nothing_else(model, copy):
    replace(model, keywords=model.keywords[::-1]).save(copy)
    assert Model.load(copy).id != model.id
    (copy / "notes.txt").write_text("mine")
    with pytest.raises(ConfigError, match=r"notes\.txt"):
        model.save(copy)
    assert (copy / "notes.txt").read_text() == "mine"


def test_a_failed_save_leaves_the_earlier_model(model, copy):
    with pytest.raises(TypeError):
        replace(model, encoder_name=object()).save(copy)
    assert Model.load(copy).id == model.id
    assert list(copy.parent.iterdir()) == [copy]


def test_the_layout_of_format_2_stands(model_dir):
    """A change here needs a new format number, and a way to load folders of this one."""
    manifest = orjson.loads((model_dir / "manifest.json").read_bytes())
    parts = {"/".join(name.split(".")[0].split("/")[:2]) for name in manifest["files"]}
    layout = {
        "analyzer": "boilerplate vocabulary",
        "fragments": "idf known",
        "profiles": "companions regions roots scdv sentences spread support vectors weights",
        "projection": "from_fragments from_scdv from_terms scdv_step usual_length",
        "related": "blend calibration features trees",
        "reranker": "blend calibration features trees",
        "sample": "counts idf landmarks named scdv sentences vectors",
        "scdv": "clusters idf kept threshold word_vectors",
    }
    nested = {f"{folder}/{name}" for folder, names in layout.items() for name in names.split()}
    assert (manifest["format"], parts) == (2, {"encoder_name", "keywords", *nested})

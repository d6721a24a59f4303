import json
import math

import numpy as np
import pytest

from termatlas.errors import UserError
from termatlas.paper import Paper, Section
from termatlas.settings import SimilarSettings
from termatlas.similar import check_settings, encoder, model_files
from termatlas.similar.bert import gelu
from termatlas.similar.encoder import PASSAGES, passages
from tests.similar import reference_vectors as reference
from tests.similar.tiny_model import write_model

REFERENCE = json.loads(reference.FILE.read_text())


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model", [["кит", "whale"], ["лук", "onion"], ["мох", "moss"]])


def check(name):
    check_settings(SimilarSettings(method="encoder", encoder=str(name)))


def test_a_text_has_one_vector_whatever_is_in_its_batch(model):
    texts = ["кит", "лук мох кит whale", "мох " * 500, "onion moss"]
    encode = encoder.load_encoder(str(model)).encode
    alone = np.vstack([encode([text]) for text in texts])
    assert encode(texts) == pytest.approx(alone, abs=1e-5)


def test_gelu_is_close_to_its_definition():
    points = np.linspace(-8, 8, 200)
    assert gelu(points) == pytest.approx(
        [x * (1 + math.erf(x / 2**0.5)) / 2 for x in points], abs=1e-3
    )


@pytest.mark.parametrize("name", reference.MODELS)
def test_vectors_are_those_of_sentence_transformers(tmp_path, name):
    folder = write_model(tmp_path / "model", reference.WORDS, *reference.MODELS[name])
    check(folder)
    found = encoder.load_encoder(str(folder)).encode(reference.TEXTS)[:, : reference.KEPT]
    assert found == pytest.approx(np.array(REFERENCE[name]), abs=2e-4)


@pytest.mark.parametrize("name", reference.PUBLISHED)
def test_published_models_give_the_vectors_of_sentence_transformers(name):
    try:
        encode = encoder.load_encoder(name).encode
    except UserError:
        pytest.skip("the model is not in the local cache")
    found = encode(reference.SENTENCES)[:, : reference.KEPT]
    encoder.load_encoder.cache_clear()
    assert found == pytest.approx(np.array(REFERENCE[name]), abs=1e-3)


@pytest.mark.parametrize(
    ("modules", "files", "message"),
    [
        ([], {"config.json": {"architectures": ["BertForMaskedLM"]}}, "no sentence encoder"),
        ([], {"config.json": {"hidden_act": "relu"}}, "hidden_act relu"),
        ([], {"config.json": {"position_embedding_type": "relative_key"}}, "relative_key"),
        ([], {"config_sentence_transformers.json": {"default_prompt_name": "query"}}, "prompt"),
        ([("Pooling", {"pooling_mode": "attention"})], {}, "pooling attention"),
        ([("Pooling", {}), ("LayerNorm", {})], {}, "Pooling, LayerNorm"),
        ([("Pooling", {}), reference.dense(64, 8, "activation.ReLU")], {}, "ReLU"),
    ],
)
def test_a_model_that_we_cannot_run_exactly_is_refused(tmp_path, modules, files, message):
    with pytest.raises(UserError, match=message):
        check(write_model(tmp_path / "model", [], modules, files))


def test_weights_that_are_cut_short_or_named_in_the_old_way_are_refused(model):
    weights = model / "model.safetensors"
    whole = weights.read_bytes()
    weights.write_bytes(whole[:-4])
    with pytest.raises(UserError, match="not copied whole"):
        check(model)
    weights.write_bytes(whole.replace(b"LayerNorm.bias", b"LayerNorm.beta"))
    with pytest.raises(UserError, match="old way"):
        check(model)


def test_passages_start_with_the_front_matter_and_are_few():
    body = [Section(None, "word " * 5000)]
    found = passages(
        Paper("en", "Title", abstract="Gist.", author_keywords=["a", "b"], sections=body)
    )
    assert found[0].startswith("Title. a, b. Gist. word")
    assert len(found) == PASSAGES


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "cut short", "damaged"),
        ("tokenizer.json", "{", "not a JSON object"),
        ("config.json", '{"model_type": "mpnet"}', "has model_type mpnet"),
        ("config.json", '{"model_type": "bert"}', "lacks num_hidden_layers"),
    ],
)
def test_a_broken_model_is_refused_before_the_run(model, file, content, message):
    (model / file).write_text(content) if content else (model / file).unlink()
    with pytest.raises(UserError, match=message):
        check(model)


@pytest.mark.parametrize("name", ["/no/such/folder", "nobody/no-such-model"])
def test_a_missing_model_gives_one_line(model, name):
    with pytest.raises(UserError, match=name) as refusal:
        check(name)
    assert "\n" not in str(refusal.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(model_files, "EXTRA", ("a_package_that_is_not_installed",))
    with pytest.raises(UserError, match="--extra encoder"):
        check("any/model")

import math

import numpy as np
import pytest

from termatlas.errors import UserError
from termatlas.paper import Paper, Section
from termatlas.settings import SimilarSettings
from termatlas.similar import check_settings, encoder
from termatlas.similar.bert import gelu
from termatlas.similar.meaning import PASSAGES, passages
from tests.similar.tiny_model import write_model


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


def test_the_default_model_matches_sentences_with_their_translations():
    try:
        encode = encoder.load_encoder(SimilarSettings().encoder).encode
    except UserError:
        pytest.skip("the default encoder is not in the local cache of models")
    russian = encode(["Кошка спит на окне.", "Налоги выросли вдвое."])
    english = encode(["The cat sleeps on the window.", "Taxes have doubled."])
    assert russian @ english.T == pytest.approx(np.eye(2), abs=0.2)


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
        ("config.json", '{"model_type": "mpnet"}', "of type mpnet; only bert"),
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
    monkeypatch.setattr(encoder, "EXTRA", ("a_package_that_is_not_installed",))
    with pytest.raises(UserError, match="--extra encoder"):
        check("any/model")

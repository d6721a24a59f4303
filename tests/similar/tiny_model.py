"""A BERT small enough to build in a test, in the files of a real one."""

import json

import numpy as np
import pytest

WIDTH, HEADS, LAYERS, POSITIONS = 64, 2, 2, 40


def write_model(folder, synonyms, modules=(), files=None):
    """The words of each group in `synonyms` mean the same to the model.

    `modules` has the kind and the settings of each one after the first, and `files` more JSON.
    """
    safetensors = pytest.importorskip("safetensors.numpy", reason="needs the encoder extra")
    chance = np.random.default_rng(0)
    groups = [["[UNK]"], ["[CLS]"], ["[SEP]"], ["[PAD]"], *synonyms]
    words = [word for group in groups for word in group]
    meanings = chance.normal(size=(len(groups), WIDTH))
    weights = {
        "embeddings.word_embeddings.weight": meanings.repeat(list(map(len, groups)), axis=0),
        "embeddings.position_embeddings.weight": chance.normal(0, 0.05, (POSITIONS, WIDTH)),
        "embeddings.token_type_embeddings.weight": chance.normal(0, 0.05, (2, WIDTH)),
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        attention = ("self.query", "self.key", "self.value", "output.dense")
        for name in [*(f"attention.{n}" for n in attention), "intermediate.dense", "output.dense"]:
            weights[f"{layer}.{name}.weight"] = chance.normal(0, 0.05, (WIDTH, WIDTH))
            weights[f"{layer}.{name}.bias"] = chance.normal(0, 0.05, WIDTH)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = chance.normal(1, 0.05, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = chance.normal(0, 0.05, WIDTH)
    config = {
        "model_type": "bert",
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "vocab_size": len(words),
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "max_position_embeddings": POSITIONS,
    }
    vocabulary = {word: number for number, word in enumerate(words)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    folder.mkdir()
    special = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "[PAD]"}
    written = {"config.json": config, "tokenizer.json": tokenizer, "tokenizer_config.json": special}
    tensors = {"model.safetensors": weights}
    for number, (kind, settings) in enumerate([("Transformer", {}), *modules] if modules else []):
        path = f"{number}_{kind}" if number else ""
        entry = {"name": str(number), "path": path, "type": f"sentence_transformers.models.{kind}"}
        written.setdefault("modules.json", []).append(entry)
        written.setdefault(f"{path}/config.json".lstrip("/"), settings)
        if kind == "Dense":
            shape = settings["out_features"], settings["in_features"]
            layer = {"linear.weight": chance.normal(0, 0.3, shape)}
            layer |= {"linear.bias": chance.normal(0, 0.3, shape[0])} if settings["bias"] else {}
            tensors[f"{path}/model.safetensors"] = layer
    for name, changes in (files or {}).items():
        written[name] = written.get(name, {}) | changes
    for name, content in written.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    for name, layer in tensors.items():
        stored = {key: value.astype(np.float32) for key, value in layer.items()}
        safetensors.save_file(stored, folder / name, {"format": "pt"})
    return folder

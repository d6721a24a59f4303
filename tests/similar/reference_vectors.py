"""Models and model-written texts whose vectors by Sentence Transformers are stored beside this.

To store them again, with that library installed: python -m tests.similar.reference_vectors
"""

import json
import tempfile
from pathlib import Path

from tests.similar.tiny_model import WIDTH, write_model

FILE = Path(__file__).with_suffix(".json")
KEPT = 8  # numbers of each vector
WORDS = [["кит", "whale"], ["лук", "onion"], ["мох", "moss"]]
TEXTS = ["Кит", "лук мох кит whale", "onion мох кит " * 30]
PUBLISHED = [
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/LaBSE",
]
SENTENCES = ["Кошка спит на окне.", "Taxes have doubled.", "Корпус размечен по падежам. " * 60]


def pooling(**settings):
    return "Pooling", {"word_embedding_dimension": WIDTH, **settings}


def flags(*modes):
    return pooling(
        **{"pooling_mode_mean_tokens": False} | {f"pooling_mode_{m}": True for m in modes}
    )


def dense(before, after, activation, bias=True):
    sizes = {"in_features": before, "out_features": after, "bias": bias}
    return "Dense", sizes | {"activation_function": f"torch.nn.modules.{activation}"}


MODES = ("cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken")
MODELS = {mode: ([pooling(pooling_mode=mode)], {}) for mode in MODES} | {
    "no modules": ([], {}),
    "flag": ([flags("cls_token")], {}),
    "mode over flag": ([pooling(pooling_mode="cls", pooling_mode_mean_tokens=True)], {}),
    "several flags": (
        [
            flags("lasttoken", "mean_sqrt_len_tokens", "max_tokens"),
            dense(192, 8, "activation.Tanh"),
        ],
        {},
    ),
    "list": ([pooling(pooling_mode=["mean", "cls"]), dense(128, 8, "activation.Tanh")], {}),
    "layers": (
        [
            flags("mean_tokens"),
            dense(WIDTH, 16, "linear.Identity", bias=False),
            ("Normalize", {}),
            dense(16, 8, "activation.Tanh"),
        ],
        {},
    ),
    "short and lower": (
        [flags("mean_tokens")],
        {"sentence_bert_config.json": {"max_seq_length": 5, "do_lower_case": True}},
    ),
    "tokenizer's length": ([], {"tokenizer_config.json": {"model_max_length": 6}}),
}


def main():
    from sentence_transformers import SentenceTransformer

    def vectors(model, texts):
        found = SentenceTransformer(str(model)).encode(texts, normalize_embeddings=True)
        return found[:, :KEPT].astype(float).round(5).tolist()

    stored = {name: vectors(name, SENTENCES) for name in PUBLISHED}
    with tempfile.TemporaryDirectory() as scratch:
        for name, stated in MODELS.items():
            stored[name] = vectors(write_model(Path(scratch, name), WORDS, *stated), TEXTS)
    lines = (f"{json.dumps(name)}: {json.dumps(rows)}" for name, rows in stored.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()

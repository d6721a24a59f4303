"""A multilingual sentence encoder, and the vector that it gives a paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from upath import UPath

from termatlas.paper import Paper
from termatlas.similar.bert import Bert
from termatlas.similar.bridge import unit
from termatlas.similar.model_files import (
    TOKENIZER,
    WEIGHTS,
    Dense,
    EncoderFiles,
    read_model,
    refusal,
)

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

PASSAGES, PASSAGE_WORDS = 3, 60
BATCH_TOKENS = 512  # small enough for a batch's states to stay in the processor's cache

Layer = Callable[[np.ndarray], np.ndarray]

# From the states of one text's tokens.
POOLINGS: dict[str, Layer] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / len(states) ** 0.5,
    "weightedmean": lambda states: np.average(states, 0, np.arange(len(states)) + 1),
    "lasttoken": lambda states: states[-1],
}


@dataclass(frozen=True)
class Encoder:
    model: EncoderFiles
    tokenizer: "CompiledTokenizer"
    bert: Bert
    layers: list[Layer]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        rows = [self.token_ids(text) for text in texts]
        lengths = np.array([len(row) for row in rows])
        pooled = {}
        waiting = np.argsort(-lengths, kind="stable")
        while len(waiting):
            longest = lengths[waiting[0]]
            batch, waiting = np.split(waiting, [BATCH_TOKENS // longest or 1])
            is_token = np.arange(longest) < lengths[batch, None]
            ids = np.zeros(is_token.shape, np.int64)
            ids[is_token] = np.concatenate([rows[row] for row in batch])
            for row, states in zip(batch.tolist(), self.bert(ids, is_token), strict=True):
                own = states[: lengths[row]]
                pooled[row] = np.concatenate([POOLINGS[mode](own) for mode in self.model.pooling])
        vectors = np.array([pooled[row] for row in range(len(rows))], np.float32)
        for layer in self.layers:
            vectors = layer(vectors)
        return unit(vectors)

    def token_ids(self, text: str) -> list[int]:
        text, most = text.strip(), self.model.max_tokens
        ids = list(self.tokenizer.encode(text.lower() if self.model.lowercases else text).ids)
        return ids if len(ids) <= most else [*ids[: most - 1], ids[-1]]

    def paper_vector(self, paper: Paper) -> np.ndarray:
        """From this paper alone, so that it comes out the same whichever papers are beside it."""
        texts = passages(paper)
        weights = [len(text.split()) / place**0.5 for place, text in enumerate(texts, 1)]
        return np.average(self.encode(texts), axis=0, weights=weights).astype(np.float32)


def passages(paper: Paper) -> list[str]:
    """A paper says what it is about first: in its title, keywords, abstract and introduction."""
    texts = [paper.title, ", ".join(paper.author_keywords), paper.abstract, paper.other_abstract]
    texts += [section.text for section in paper.sections]
    limit = PASSAGES * PASSAGE_WORDS
    pieces = [" ".join(text.split(maxsplit=limit)[:limit]) for text in texts if text]
    words = ". ".join(piece.rstrip(".") for piece in pieces).split() or paper.tokens or ["."]
    starts = range(0, min(len(words), limit), PASSAGE_WORDS)
    return [" ".join(words[start : start + PASSAGE_WORDS]) for start in starts]


@lru_cache(maxsize=1)
def load_encoder(name: str) -> Encoder:
    from tokenizers import Tokenizer

    model = read_model(name)
    try:
        tokenizer = Tokenizer.from_str((model.folder / TOKENIZER).read_text("utf-8"))
    except Exception as error:  # the library raises a plain Exception
        raise refusal(f"{model.folder / TOKENIZER} is damaged: {error}") from None
    tokenizer.padding = tokenizer.truncation = None
    bert = Bert(
        load_weights(model.folder / WEIGHTS),
        model.config["num_hidden_layers"],
        model.config["num_attention_heads"],
        model.config.get("layer_norm_eps", 1e-12),
    )
    layers: list[Layer] = [
        partial(dense, layer, load_weights(layer.weights)) if layer else unit
        for layer in model.layers
    ]
    return Encoder(model, tokenizer.compile(), bert, layers)


def load_weights(path: UPath) -> dict[str, np.ndarray]:
    from safetensors.numpy import load

    stored = load(path.read_bytes()).items()
    return {
        key.removeprefix("bert."): value.astype(np.float32, copy=False) for key, value in stored
    }


def dense(layer: Dense, weights: dict[str, np.ndarray], vectors: np.ndarray) -> np.ndarray:
    vectors = vectors @ weights["linear.weight"].T + weights.get("linear.bias", 0)
    return np.tanh(vectors) if layer.has_tanh else vectors

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termatlas.errors import UserError
from termatlas.morphology import (
    Tag,
    analyse,
    analyse_words,
    display,
    lemmatize,
    memo,
    noun_phrases,
    possible_lemmas,
    shared_lemmas,
    word_family,
)
from termatlas.morphology.spelling import STARTS_CAPITAL, look_of

PIECES = "и в ПО данных схем Ёж кто-то -ый й the of 's SVMs C++ İ 2,5 . - 😀 语 \u0301 \u00ad _"
AWKWARD = st.lists(
    st.sampled_from([*PIECES.split(), " ", " ", "\n", "\0"]) | st.text(max_size=3), max_size=12
).map("".join)
LANGUAGE = st.sampled_from(["ru", "en"])
QUICK = settings(max_examples=300, deadline=None, derandomize=True, database=None)


def words_of(tokens):
    return [tokens.forms[form] for form in tokens.form]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("part-of-speech tags (POS)", "part-of-speech tags ( POS )"),
        ("the agent's goal", "the agent 's goal"),
        ("TCP/IP and/or C++, C#", "TCP/IP and / or C++ , C#"),
        ("802.11b costs 2,5.Then", "802.11b costs 2,5 . Then"),
        ("see https://example.org/a?b=1.", "see https://example.org/a?b=1 ."),
        ("BERT-модель за́мка — это", "BERT-модель за́мка — это"),
    ],
)
def test_text_is_cut_into_tokens(text, words):
    assert words_of(analyse(text, "en")) == words.split()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Это схема. Она проста.", 2),
        ("См. рис. 2 и т. д. в работе А. С. Иванова", 1),
        ("Smith et al. use it, e.g. in Fig. 3", 1),
        ("Title\n\n\nText", 2),
        ("Why?! Because...", 2),
    ],
)
def test_sentences(text, sentences):
    assert analyse(text, "ru").sentence[-1] + 1 == sentences


@QUICK
@given(AWKWARD, LANGUAGE)
def test_any_text_gives_consistent_arrays(text, language):
    tokens = analyse(text, language)
    spans = [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]
    assert spans == words_of(tokens)
    assert "".join(spans) == "".join(text.split())
    assert set(tokens.lemma) == set(range(len(set(tokens.lemmas))))
    starts, lengths = noun_phrases(tokens)
    assert np.array_equal(tokens.sentence[starts], tokens.sentence[starts + lengths - 1])


@QUICK
@given(st.lists(AWKWARD, max_size=4), LANGUAGE)
def test_any_words_are_accepted_everywhere(words, language):
    lemmas = lemmatize(words, language)
    assert len(lemmas) == len(words)
    assert len(display(" ".join(words), language).split()) <= len(" ".join(words).split())
    shared_lemmas([(word, lemma, 1) for word, lemma in zip(words, lemmas, strict=True)], language)
    for word in words:
        assert possible_lemmas(word, language)
        assert isinstance(word_family(word), str)


def test_given_words_keep_their_sentences():
    tokens = analyse_words([["New York", "grows"], [], ["Yes"]], "en")
    assert words_of(tokens) == ["New York", "grows", "Yes"]
    assert tokens.sentence.tolist() == [0, 0, 1]


def test_result_does_not_depend_on_earlier_texts():
    alone = analyse("Нет кверулятур.", "ru").lemmas
    analyse("Кверулятура, кверулятурой и кверулятуру.", "ru")
    assert analyse("Нет кверулятур.", "ru").lemmas == alone


@pytest.mark.parametrize(("words", "language"), [(["Wort"], "de"), ("one string", "en")])
def test_mistakes_are_named(words, language):
    with pytest.raises(UserError):
        lemmatize(words, language)


def test_remembered_answers_are_bounded_and_stay_right(monkeypatch):
    monkeypatch.setattr(memo, "REMEMBERED_WORDS", 2)
    asked = []
    upper = memo.remembered(lambda word: asked.append(word) or word.upper())
    assert "".join(map(upper, "ababca")) == "ABABCA"
    assert asked == list("abca")


@pytest.mark.parametrize(
    ("language", "heading"), [("en", "THE NEW MODEL"), ("ru", "ОБ ЭТОЙ МОДЕЛИ")]
)
def test_each_token_has_the_look_of_its_form_as_written(language, heading):
    tokens = analyse(f"{heading}\nWe use «BERT-2», а не word2vec (it is big).", language)
    assert tokens.look.tolist() == [look_of(tokens.forms[form]) for form in tokens.form]
    assert tokens.looks(STARTS_CAPITAL)[:5].tolist() == [True, True, True, True, False]
    assert tokens.has_tag(Tag.PUNCTUATION, Tag.OTHER).tolist() == [
        tag in (Tag.PUNCTUATION, Tag.OTHER) for tag in tokens.tag
    ]

from termatlas.paper import Paper
from termatlas.similar.space import Space
from termatlas.similar.translations import keyword_lists, mine_translations


def mined(*papers):
    """Most English words here are made up, so that only their order can pair them."""
    lists = [
        keyword_lists(Paper("ru", author_keywords=ru.split(", "), other_keywords=en.split(", ")))
        for ru, en in papers
    ]
    return {(row.ru, row.en): row.papers for row in mine_translations(lists, Space())}


def test_lists_in_step_pair_by_position():
    found = mined(("мох, морфология, кит, BERT", "mibbet, morphology, wuggle, BERT"))
    assert found == {("мох", "mibbet"): 1, ("морфология", "morphology"): 1, ("кит", "wuggle"): 1}


def test_a_reordered_or_shorter_list_gives_only_sure_pairs():
    sure = {("морфология", "morphology"): 1}
    assert mined(("мох, морфология, кит", "morphology, wuggle, mibbet")) == sure
    assert mined(("мох, морфология, кит", "wuggle, morphology")) == sure


def test_alphabetical_lists_do_not_pair_by_position():
    assert mined(("кит, лук, мох, сыр", "chorb, mibbet, orvex, wuggle")) == {}


def test_keywords_that_recur_together_pair_in_any_order_and_number():
    found = mined(("киты, лук", "mibbet, chorb, wuggles"), ("сыр, мох, кит", "wuggle, orvex"))
    assert list(found.values()) == [2]
    assert set(found) <= {("кит", "wuggle"), ("киты", "wuggles")}


def test_an_english_paper_gives_its_lists_the_other_way_round():
    ru, en = keyword_lists(Paper("en", author_keywords=["wuggle"], other_keywords=["кит"]))
    assert (ru[0].written, en[0].written) == ("кит", "wuggle")


def test_one_field_may_hold_both_lists():
    ru, en = keyword_lists(
        Paper("ru", author_keywords=["кит", "мох", "сыр", "wuggle", "mibbet", "chorb"])
    )
    assert (ru[1].written, en[1].written) == ("мох", "mibbet")
    assert keyword_lists(Paper("ru", author_keywords=["кит", "мох", "BERT", "Python"])) is None


def test_one_shared_word_shows_that_a_list_is_out_of_step():
    assert mined(("мох, морфология, кит", "morphology of polar lichens, wuggle, mibbet")) == {}


def test_words_that_the_bridge_knows_pair_in_any_order():
    found = mined(("кит, лук, мох, сыр", "cheese, moss, onion, whale"))
    assert set(found) == {("кит", "whale"), ("лук", "onion"), ("мох", "moss"), ("сыр", "cheese")}

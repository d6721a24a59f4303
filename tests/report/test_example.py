"""The report of a real run, in Chromium."""


def test_every_view_of_the_examples_shows_the_results_tables(read, example_result):
    reader = read(example_result.out / "report" / "index.html", "overview?language=ru")
    topics = example_result.table("topics", language="ru", scope="all").sort_by("topic")
    assert reader.texts(".topic-list [lang] b") == topics["label"].to_pylist()
    assert all(reader.texts(".card") for _ in reader.tour())

    for model in example_result.table("models").to_pylist():
        where = {"language": model["language"], "scope": model["scope"]}
        first = example_result.table("topics", **where).sort_by("topic").to_pylist()[0]
        reader.go("topics?language={language}&scope={scope}".format(**where))
        assert reader.texts(".ranked text:first-child")[:3] == first["top_terms"][:3]
        assert reader.texts(".ldavis .terms")


def test_the_overview_leads_with_subjects_and_names_the_language_of_other_charts(
    read, example_result
):
    index = example_result.out / "report" / "index.html"
    reader = read(index, "overview?language=ru")
    assert reader.texts(".card h2")[:5] == [
        "Areas",
        "Areas over the years",
        "Subjects",
        "Topics: Russian papers only",
        "Topics over the years: Russian papers only",
    ]
    assert sum(int(row["papers"]) for row in reader.download_rows("Areas over the years")) == 72
    labels = example_result.table("subjects")["label_ru"].to_pylist()
    assert read(index, locale="ru-RU").texts("main > .card .topic-link [lang]") == labels

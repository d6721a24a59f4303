// What the field is about: its subjects first, and then each language's topics and terms.
"use strict";

const OVERVIEW_TERMS = 7;

views.overview = async (parameters) => {
  const languages = modelledLanguages();
  const language = oneOf(languages, parameters.language);
  const topics = topicsOf(language);
  const head = { title: t("course"), name: `topic-trends-${language}`, height: 260 };
  const course = topics.length > 0 && topicCourseCard(topics, head);
  const movers = ["rising", "falling"].map((trend) => moversCard(language, trend)).filter(Boolean);
  return [
    pageHead(t("atlas"), corpusFacts()),
    el("div.columns", areasCard(), areaCourseCard()),
    subjectsCard(),
    corpusLanguages().length > 1 &&
      el("div.page-head", el("p.lead", t("oneLanguage")), languageSwitch(languages, language)),
    el(
      "div.columns",
      topics.length ? topicsCard(topics) : card({ title: t("topics") }, noModels()),
      course,
    ),
    el(
      "div.columns",
      movers,
      movers.length < 2 && keyTermsCard(language, course && !movers.length && t("movers.none")),
      paperCountsCard(),
    ),
  ];
};

const noModels = () =>
  el("p.empty", t("noModels"), " ", el("a", { href: address("quality") }, t("seeQuality")));

function corpusFacts() {
  const years = paperYears();
  const { papers, rejected, duplicates } = summary.counts;
  const languages = corpusLanguages();
  const share = (code) => t(`in.${code}`, languages.length > 1 ? number(papersIn(code)) : t("all"));
  const quality = (text) => el("a", { href: address("quality") }, text);
  return joined(
    [
      el("b", counted("n.papers", papers)),
      years.length > 0 && [...new Set([years[0], years.at(-1)])].join("–"),
      languages.map(share).join(", "),
      rejected > 0 && quality(t("nSetAside", number(rejected))),
      duplicates > 0 && quality(counted("n.duplicates", duplicates)),
    ].filter(Boolean),
    " · ",
  );
}

const beyondLabel = ({ label, top_terms }) =>
  top_terms.filter((term) => !label.split(", ").includes(term));

function topicsCard(topics) {
  const largest = d3.max(topics, ({ share }) => share);
  const item = (topic) =>
    el(
      "li",
      el(
        "a",
        { href: address("topics", { language: topic.language, topic: topic.topic }) },
        badge(topic.topic),
        el(
          "div",
          { lang: topic.language },
          el("b", topic.label),
          el("span.terms", beyondLabel(topic).slice(0, OVERVIEW_TERMS).join(" · ")),
        ),
        el(
          "div.share",
          el("b", percent(topic.share)),
          meter(topic.share / largest, topicColour(topic.topic)),
        ),
      ),
    );
  return card(
    {
      title: ofLanguage(topics[0].language, t("topics")),
      note: t("topics.note"),
      name: `topics-${topics[0].language}`,
      rows: () => topics,
    },
    el("ol.topic-list", topics.map(item)),
  );
}

/** Stands in where too few terms rise or fall. */
function keyTermsCard(language, note) {
  const terms = summary.key_terms.filter((term) => term.language === language);
  const chip = ({ term, display, topic }) =>
    el("a.chip", { href: address("terms", { language, term }) }, dot(topicColour(topic)), display);
  const chips = el("div.chips", { lang: language }, terms.map(chip));
  return terms.length > 0 && card({ title: t("keyTerms"), note }, chips);
}

function moversCard(language, trend) {
  const terms = summary.movers.filter((term) => term.language === language && term.trend === trend);
  const item = (term) =>
    el(
      "li",
      el(
        "a",
        { href: address("terms", { language, trend, term: term.term }) },
        el("span", { lang: language }, term.display),
        sparkline(termCourse(language, term), `var(--${trend})`),
      ),
    );
  if (!terms.length) return null;
  return card(
    {
      title: ofLanguage(language, t(`movers.${trend}`)),
      note: t(hasThinYears(language) ? "termCourse.papers" : "termCourse.shares"),
      name: `${trend}-${language}`,
      rows: () => terms,
    },
    el("ol.movers", terms.map(item)),
  );
}

function paperCountsCard() {
  const dated = summary.paper_counts.filter(({ year }) => year != null);
  if (!dated.length) return null;
  const series = corpusLanguages().map((language) => ({
    name: languageName(language),
    colour: `var(--${language})`,
    points: dated
      .filter((row) => row.language === language)
      .map(({ year, papers }) => ({ x: year, y: papers })),
  }));
  const undated = summary.counts.papers - d3.sum(dated, ({ papers }) => papers);
  const head = {
    title: t("paperCounts"),
    note: undated > 0 && t("undated", number(undated)),
    name: "paper-counts",
    rows: () => summary.paper_counts,
  };
  return seriesCard({ ...head, series, marks: bars, format: whole }, legend(series));
}

// One model: its table of topics, and each topic's terms, course and place among the others.
"use strict";

const DEFAULT_LAMBDA = 0.6;
const TABLE_LENGTHS = { top: 5, distinctive: 10, papers: 4 };
const RANKED_TERMS = 15;
const MOST_NEIGHBOURS = 8; // with more topics a year, only the related ones are drawn

views.topics = async (parameters) => {
  const languages = modelledLanguages();
  const language = oneOf(languages, parameters.language);
  if (!language) return [pageHead(t("topics")), noModels()];
  const models = summary.models.filter((model) => model.language === language);
  const years = models.filter(({ scope }) => scope !== "all").map(({ scope }) => Number(scope));
  const scopes = models.map(({ scope }) => scope).sort((a, b) => (b === "all") - (a === "all"));
  const scope = oneOf(scopes, parameters.scope);
  const [model, timeline, catalogue] = await Promise.all([
    load(`model-${language}-${scope}`),
    load(`years-${language}`),
    loadCatalogue(),
    loadScript("lib/ldavis.js"),
  ]);
  const { papers, c_v } = models.find((one) => one.scope === scope);
  const explorer = topicExplorer(model, { ...timeline, years }, catalogue, parameters);
  return [
    pageHead(
      `${t("topics")}: ${scopeName(scope).toLowerCase()}`,
      [
        counted("n.topics", model.topics.length),
        counted("n.papers", papers),
        t("coherenceIs", fixed(c_v, 2)),
      ].join(" · "),
      languageSwitch(languages, language),
      scopeSwitch(scopes, scope),
    ),
    explorer,
    topicTable(model.topics, catalogue),
    scope === "all" &&
      years.length > 1 &&
      flowCard(t("flow"), { ...timeline, language, years, chosen: null }),
  ];
};

function scopeSwitch(scopes, scope) {
  if (scopes.length < 2) return null;
  const choose = (chosen) => go({ scope: chosen, topic: null });
  const step = (id, sign, by) => {
    const next = scopes[scopes.indexOf(scope) + by];
    return el(
      "button",
      { id, "aria-label": t(id), disabled: next ? null : "", onclick: () => choose(next) },
      sign,
    );
  };
  return el(
    "div.stepper",
    step("earlier", "‹", -1),
    select(
      "scope",
      t("year"),
      scopes.map((one) => [one, scopeName(one)]),
      scope,
      choose,
    ),
    step("later", "›", 1),
  );
}

/** The table of Wienecke 2020. */
function topicTable(topics, catalogue) {
  const { language, scope } = topics[0];
  const terms = (list, length) => el("span", { lang: language }, list.slice(0, length).join(", "));
  const typical = (topic) => catalogue.find(topic.typical_papers).slice(0, TABLE_LENGTHS.papers);
  const rows = () =>
    topics.map((topic) => ({ ...topic, typical_papers: typical(topic).map(({ title }) => title) }));
  const choice = (topic) => {
    const link = topicLink(topic);
    link.addEventListener("click", () => scrollTo(0, 0));
    return link;
  };
  const top = (topic) => terms(topic.top_terms, TABLE_LENGTHS.top);
  const distinctive = (topic) => terms(topic.distinctive_terms, TABLE_LENGTHS.distinctive);
  const columns = [
    { title: t("topic"), cell: choice },
    { title: t("share"), cell: (topic) => percent(topic.share), numeric: true },
    { title: t("topTerms", fixed(DEFAULT_LAMBDA, 1)), cell: top },
    { title: t("distinctiveTerms"), cell: distinctive },
    { title: t("typicalPapers"), cell: (topic) => el("ul.titles", typical(topic).map(titleItem)) },
  ];
  const head = { title: t("topicTable"), name: `topics-${language}-${scope}`, rows };
  return card(head, el("div.topic-table", table(columns, topics, topics.length)));
}

/** One choice of topic and λ drives the ranked terms, the course and pyLDAvis alike. */
function topicExplorer(model, timeline, catalogue, parameters) {
  const { language, scope } = model.topics[0];
  const numbers = model.topics.map((one) => one.topic);
  const topic = model.topics[oneOf(numbers, parameters.topic) - 1];
  const terms = model.terms.filter((term) => term.topic === topic.topic);
  const step = model.ldavis["lambda.step"];
  const given = Math.round(Number.parseFloat(parameters.lambda) / step) * step;
  let lambda = given >= 0 && given <= 1 ? given : DEFAULT_LAMBDA;

  const rows = () => rankTerms(terms, lambda);
  const bar = (term) => termBar(language, term);
  const items = () => rows().slice(0, RANKED_TERMS).map(bar);
  const title = topicName(topic);
  const chart = rankingChart({ label: title, items, colour: topicColour(topic.topic) });
  const ldavis = ldavisChart(model.ldavis, (chosen) => chosen && go({ topic: chosen }));
  ldavis.show(topic.topic, lambda);
  const slider = lambdaSlider(lambda, step, (value) => {
    lambda = value;
    remember({ lambda });
    chart.redraw();
    ldavis.show(topic.topic, lambda);
  });

  const name = `${language}-${scope}-topic-${topic.topic}`;
  const note = t("ranked.note", percent(topic.share));
  const caveat = t(summary.weighted ? "ldavis.weighted" : "ldavis.plain");
  return el(
    "div.explorer",
    el("div.toolbar", topicChoice(model.topics, topic), slider),
    el(
      "div.columns.narrow-first",
      card({ title, note, name: `terms-${name}`, rows, chart }),
      el("div.stack", timeCard(topic, timeline, name), typicalCard(topic, catalogue)),
    ),
    card({ title: t("ldavis"), note: caveat, name: `pyldavis-${name}`, chart: ldavis }),
  );
}

function lambdaSlider(value, step, slide) {
  const caption = (lambda) => `λ = ${fixed(lambda, 1)}`;
  const output = el("output", caption(value));
  const range = { type: "range", min: 0, max: 1, step, value };
  const input = el("input", { id: "lambda", "aria-label": "λ", ...range });
  input.addEventListener("input", () => {
    output.value = caption(input.valueAsNumber);
    slide(input.valueAsNumber);
  });
  const [low, high] = ["low", "high"].map((end) => el("span", t(`lambda.${end}`)));
  return el("label.slider", { title: t("lambda.note") }, low, input, high, output);
}

function rankTerms(terms, lambda) {
  const relevance = ({ probability, lift }) =>
    lambda * Math.log(probability) + (1 - lambda) * Math.log(lift);
  return terms
    .map((term) => ({ ...term, relevance: relevance(term) }))
    .sort((a, b) => b.relevance - a.relevance);
}

const termBar = (language, { term, display, count }) => ({
  name: display,
  value: count,
  href: address("terms", { language, term, name: display }),
});

const topicChoice = (topics, current) =>
  el(
    "div.topic-choice",
    { role: "group", "aria-label": t("topic") },
    topics.map((topic) =>
      el(
        "button",
        {
          id: `topic-${topic.topic}`,
          title: topic.label,
          "aria-label": topicName(topic),
          "aria-pressed": topic === current,
          onclick: () => go({ topic: topic.topic }),
        },
        badge(topic.topic),
        el("span", { lang: topic.language }, topic.label),
      ),
    ),
  );

/** An all-years topic has a course. A year's topic has relatives in the years beside it. */
function timeCard(topic, timeline, name) {
  if (topic.scope === "all") {
    return topicCourseCard([topic], { title: t("topicCourse"), name: `course-${name}` });
  }
  const year = Number(topic.scope);
  const place = timeline.years.indexOf(year);
  const years = timeline.years.slice(Math.max(0, place - 1), place + 2);
  const chosen = { year, topic: topic.topic };
  const isCrowded = timeline.topics.some((other) => other.topic > MOST_NEIGHBOURS);
  const topics = isCrowded ? relatives(topic, timeline) : timeline.topics;
  const flow = { ...timeline, topics, language: topic.language, years, chosen };
  return years.length > 1 && flowCard(t("neighbourYears"), flow);
}

/** A year's topic, and those that are linked to it. */
function relatives({ scope, topic }, { topics, links }) {
  const own = `${scope} ${topic}`;
  const pairs = links.map((link) => [
    `${link.year} ${link.topic}`,
    `${link.next_year} ${link.next_topic}`,
  ]);
  const kin = new Set([own, ...pairs.filter((pair) => pair.includes(own)).flat()]);
  return topics.filter((other) => kin.has(`${other.scope} ${other.topic}`));
}

function flowCard(title, flow) {
  const rows = () =>
    flow.links.filter(
      (link) => flow.years.includes(link.year) || flow.years.includes(link.next_year),
    );
  const chart = flowChart({ label: title, ...flow });
  const head = { title: ofLanguage(flow.language, title), note: t("flow.note") };
  return card({ ...head, name: `topic-links-${flow.language}`, rows, chart });
}

function typicalCard({ language, scope, topic, typical_papers }, catalogue) {
  const papers = catalogue.find(typical_papers).slice(0, TABLE_LENGTHS.papers);
  return card(
    { title: t("typicalPapers") },
    el("ul.titles", papers.map(titleItem)),
    scope === "all" &&
      el("a.onward", { href: address("papers", { language, topic }) }, t("allTopicPapers")),
  );
}

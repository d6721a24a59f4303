// Topics and terms over the years.
"use strict";

const THIN_YEAR = 5;
const BOTH_LANGUAGES = null;

function yearCounts(language) {
  const rows = summary.paper_counts.filter((row) =>
    [row.language, BOTH_LANGUAGES].includes(language),
  );
  const byYear = groupBy(rows, ({ year }) => year);
  return paperYears()
    .filter((year) => byYear.has(year))
    .map((year) => ({ year, papers: d3.sum(byYear.get(year), ({ papers }) => papers) }));
}

/** A theme that moves to the other language falls in this one, so a title must say whose it is. */
const ofLanguage = (language, title) =>
  corpusLanguages().length > 1 ? t(`only.${language}`, title) : title;

/** A share of two papers is noise, so where many years are that thin the charts count papers. */
function hasThinYears(language) {
  const counts = yearCounts(language);
  return counts.filter(({ papers }) => papers < THIN_YEAR).length > counts.length / 4;
}

/** A term's papers in each year. Years in which it is absent count as zero. */
function termCourse(language, { years, papers }) {
  const found = new Map(years.map((year, index) => [year, papers[index]]));
  const isThin = hasThinYears(language);
  return yearCounts(language).map(({ year, papers: all }) => {
    const own = found.get(year) ?? 0;
    return { x: year, y: isThin ? own : own / all, papers: own, share: own / all };
  });
}

/** A card of the course of one or more topics of a language, or nothing without two years. */
function topicCourseCard(topics, options) {
  const { language } = topics[0];
  const isThin = hasThinYears(language);
  const papers = new Map(yearCounts(language).map((row) => [row.year, row.papers]));
  const trends = (topic) =>
    summary.topic_trends.filter((row) => row.language === language && row.topic === topic.topic);
  const point = ({ year, share }) => ({ x: year, y: isThin ? share * papers.get(year) : share });
  const series = topics.map((topic) => ({
    name: topicName(topic),
    mark: topic.topic,
    colour: topicColour(topic.topic),
    points: trends(topic).map(point),
  }));
  if (series[0].points.length < 2) return null;
  const fillsAll = !isThin && topics.length > 1;
  return seriesCard({
    ...options,
    title: ofLanguage(language, options.title),
    note: t(isThin ? "course.papers" : "course.shares"),
    rows: () => topics.flatMap(trends),
    series,
    marks: fillsAll ? areas : bars,
    format: isThin ? whole : percent,
    domain: fillsAll ? [0, 1] : null,
  });
}

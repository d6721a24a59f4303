// Areas and subjects, which count the papers of both languages.
"use strict";

/** In the reader's language where there is one. */
function groupLabel(group) {
  const lang = [ui, ...corpusLanguages()].find((code) => group[`label_${code}`]);
  return el("span", { lang }, group[`label_${lang}`] ?? "");
}

const subjectsOf = ({ area }) => summary.subjects.filter((subject) => subject.area === area);

/** The course of these subjects together. */
function subjectCourse(subjects) {
  const numbers = subjects.map(({ subject }) => subject);
  const rows = summary.subject_trends.filter(({ subject }) => numbers.includes(subject));
  const byYear = groupBy(rows, ({ year }) => year);
  const papers = [...byYear.values()].map((some) => d3.sum(some, (row) => row.papers));
  return termCourse(BOTH_LANGUAGES, { years: [...byYear.keys()], papers });
}

function areasCard() {
  const note = t(corpusLanguages().length > 1 ? "areas.both" : "areas.note", percent(unplaced()));
  const columns = [
    { title: t("area"), cell: (area) => el("span.topic-link", badge(area.area), groupLabel(area)) },
    { title: t("subjects"), cell: (area) => number(subjectsOf(area).length), numeric: true },
    { title: t("share"), cell: ({ share }) => percent(share), numeric: true },
  ];
  return tableCard({ title: t("areas"), note, name: "areas" }, columns, summary.areas);
}

const unplaced = () => 1 - d3.sum(summary.areas, ({ papers }) => papers) / summary.counts.papers;

function areaCourseCard() {
  if (!summary.areas.length || paperYears().length < 2) return null;
  const isThin = hasThinYears(BOTH_LANGUAGES);
  const series = summary.areas.map((area) => ({
    name: `${area.area}. ${groupLabel(area).textContent}`,
    mark: area.area,
    colour: topicColour(area.area),
    points: subjectCourse(subjectsOf(area)),
  }));
  const rows = ({ mark, points }) =>
    points.map(({ x, papers, share }) => ({ area: mark, year: x, papers, share }));
  return seriesCard({
    title: t("areaCourse"),
    note: t(isThin ? "course.papers" : "areaCourse.shares"),
    name: "area-trends",
    height: 260,
    rows: () => series.flatMap(rows),
    series,
    marks: isThin ? bars : areas,
    format: isThin ? whole : percent,
    domain: isThin ? null : [0, 1],
  });
}

function subjectsCard() {
  const name = (subject) => el("span.topic-link", badge(subject.area), groupLabel(subject));
  const course = (subject) =>
    el(
      "div.course",
      sparkline(subjectCourse([subject]), topicColour(subject.area)),
      trendMark(subject),
    );
  const hasYears = paperYears().length > 1;
  const columns = [
    { title: t("subject"), cell: name },
    { title: t("papers"), cell: ({ papers }) => number(papers), numeric: true },
    { title: t("share"), cell: ({ share }) => percent(share), numeric: true },
    hasYears && {
      title: t(hasThinYears(BOTH_LANGUAGES) ? "paperCounts" : "shareByYear"),
      cell: course,
    },
  ];
  const head = { title: t("subjects"), note: t("subjects.note"), name: "subjects" };
  return tableCard(head, columns.filter(Boolean), summary.subjects);
}

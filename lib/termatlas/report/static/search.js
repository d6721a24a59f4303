// Search that forgives case, ё and endings. The index brings each word's forms (words.py).
"use strict";

// The forms of a word share its start, but for this many last letters: ошиб-ками, stud-ying.
const LONGEST_ENDING = 4;
const MIN_SHARED_START = 3;
const MIN_LETTERS = 2;
const WEIGHT_BITS = 2;
const UNFINISHED_WORD_WEIGHT = 0.4;
const WORD = /[\p{L}\p{N}\u0300\u0301\u00ad]+/gu;

/** As `fold` in letters.py, which the index went through. */
const fold = (text) =>
  text.normalize("NFKC").toLowerCase().replaceAll("ё", "е").replace(/[\u0300\u0301\u00ad]/g, "");

const wordsOf = (text) =>
  (fold(text).match(WORD) ?? []).filter((word) => word.length >= MIN_LETTERS);

/** For each word that the loaded data has told of: its bases, each with its endings. */
const knownForms = new Map();

function learnForms(data) {
  if (data.isLearned) return;
  const sets = data.endings.map((endings) => new Set(endings));
  data.words.forEach((word, index) =>
    knownForms.set(
      word,
      data.forms[index].map(([base, number]) => [base, sets[number]]),
    ),
  );
  data.isLearned = true;
}

const isFormOf = (form, word) =>
  knownForms
    .get(word)
    ?.some(([base, endings]) => form.startsWith(base) && endings.has(form.slice(base.length)));

/** One word of a query: it matches its other forms, and less so the words that it begins. */
class QueryWord {
  constructor(word) {
    this.word = word;
    this.start = word.slice(0, Math.max(MIN_SHARED_START, word.length - LONGEST_ENDING));
  }

  weigh(word) {
    if (word === this.word || isFormOf(this.word, word) || isFormOf(word, this.word)) return 1;
    return word.startsWith(this.word) ? UNFINISHED_WORD_WEIGHT : 0;
  }
}

const parseQuery = (text) => [...new Set(wordsOf(text))].map((word) => new QueryWord(word));

const holdsAll = (words, query) =>
  query.every((wanted) => words.some((word) => wanted.weigh(word)));

/** The text, with the words that the query matches marked. */
function highlighted(text, query) {
  const gaps = text.split(WORD);
  const words = (text.match(WORD) ?? []).map((word) =>
    query.some((wanted) => wanted.weigh(fold(word))) ? el("mark", word) : word,
  );
  return gaps.flatMap((gap, index) => [gap, words[index]]);
}

/** The places of the papers that hold every word of the query, best first. */
async function searchPapers(catalogue, query) {
  const scores = await Promise.all(query.map((wanted) => scoreWord(catalogue, wanted)));
  const totals = new Float32Array(catalogue.size);
  const places = d3.range(catalogue.size).filter((place) => scores.every((score) => score[place]));
  for (const score of scores) {
    const rarity = Math.log(
      1 + catalogue.size / score.reduce((papers, value) => papers + (value > 0), 0),
    );
    for (const place of places) totals[place] += rarity * score[place];
  }
  return places.sort((a, b) => totals[b] - totals[a] || a - b);
}

async function scoreWord(catalogue, wanted) {
  const firstWords = catalogue.columns.word_pieces;
  const numbers = d3.range(
    Math.max(0, d3.bisectRight(firstWords, wanted.start) - 1),
    d3.bisectRight(firstWords, `${wanted.start}\uffff`),
  );
  const pieces = await Promise.all(numbers.map((number) => load(`words-${number}`)));
  pieces.forEach(learnForms);
  const scores = new Float32Array(catalogue.size);
  for (const { words, postings } of pieces) {
    words.forEach((word, index) => {
      const likeness = word.startsWith(wanted.start) && wanted.weigh(word);
      if (!likeness) return;
      for (const posting of postings[index]) {
        const place = posting >> WEIGHT_BITS;
        scores[place] = Math.max(scores[place], likeness * (posting - (place << WEIGHT_BITS)));
      }
    });
  }
  return scores;
}

// Makes elements of text. Names and values only ever become text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

const number = (n) => n.toLocaleString("en");
const counted = (n, one, many) => `${number(n)} ${n === 1 ? one : many}`;

// Blanks that a reader would miss: at either end, doubled, or other than the plain space.
const STRAY_BLANKS = /(^\s+|\s+$| {2,}|[^\S \n]|\u200b)/;

const RIGHT_TO_LEFT = String.raw`[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]`;
const RIGHT_TO_LEFT_PHRASE = new RegExp(String.raw`(${RIGHT_TO_LEFT}(?:[\p{M}\p{Cf}\u0640 '"_-]*${RIGHT_TO_LEFT})*\p{M}*)`, "u");

// The pattern must have one group, which is its whole match.
const wrapMatches = (text, pattern, wrap) => text.split(pattern).map((part, i) => (i % 2 ? wrap(part) : part));

const blank = (blanks) => element("span", "blank", blanks);
const markedBlanks = (text) => wrapMatches(text, STRAY_BLANKS, blank);

// A name or value keeps its own direction of writing, and does not move what stands beside it.
const word = (text) => element("bdi", "", markedBlanks(text));

// A finding, definition or rule reads from left to right, whatever the script of the words in it.
const sentence = (text) => wrapMatches(text, RIGHT_TO_LEFT_PHRASE, word).filter(Boolean);

// A finding quotes values, whose blanks may be what is wrong: those above, and one just inside a quotation mark.
const QUOTED_BLANKS = /( {2,}|[^\S \n]|\u200b|(?<= ['"]) | (?=['"](?:$|[,;] )))/;
const withBlanks = (text) => text.split(QUOTED_BLANKS).flatMap((part, i) => (i % 2 ? [blank(part)] : sentence(part)));

// The little that the editor knows of Gherkin by itself: which keyword a line starts with. The server sends the keywords.

const HEADINGS = ["feature", "rule", "background", "scenario", "scenario_outline", "examples"];
const ROLES = ["given", "when", "then"];
const STEPS = ["and", "but", ...ROLES];
const TAKE_STEPS = ["background", "scenario", "scenario_outline"];

let keywords = []; // the longest first, since one may begin with another

export function setKeywords(byKind) {
  const spelt = (kind) => byKind[kind].map((word) => ({ kind, word: HEADINGS.includes(kind) ? `${word}:` : word }));
  keywords = [...HEADINGS, ...STEPS].flatMap(spelt).sort((one, other) => other.word.length - one.word.length);
}

export const usableKeywords = () => keywords.filter(({ word }) => word !== "* ");
const wordFor = (wanted) => {
  const words = usableKeywords().filter(({ kind }) => kind === wanted).map(({ word }) => word);
  return wanted === "scenario" ? words[0] : words.at(-1); // "Scenario:" is longer than "Example:"
};

// Gives { kind, word, indent, isStep }, where kind is undefined if the line starts with no keyword.
export function read(text) {
  const [indent] = text.match(/^\s*/);
  const found = keywords.find(({ word }) => text.startsWith(word, indent.length));
  return { ...found, indent, isStep: STEPS.includes(found?.kind) };
}

// Each line with its keyword. Lines in a doc string have none, and are `isArgument`, as are a table's.
function outline(doc) {
  let inDocString = false;
  return doc.toJSON().map((text, index) => {
    const isFence = /^\s*("""|```)/.test(text);
    const isArgument = inDocString || isFence || /^\s*\|/.test(text);
    inDocString = inDocString !== isFence;
    return { ...(isArgument ? {} : read(text)), isArgument, text, number: index + 1 };
  });
}

const isHeading = (line) => HEADINGS.includes(line.kind);

// Finds the heading that a line belongs to. Tags belong to the heading below them.
function headingAt(lines, cursor) {
  const isTag = !lines[cursor - 1].isArgument && /^\s*@/.test(lines[cursor - 1].text);
  const last = (isTag && lines.slice(cursor).find(isHeading)?.number) || cursor;
  return lines.slice(0, last).findLast((line) => isHeading(line) && line.kind !== "examples");
}

// Names the scenario that a step recorded at the cursor would go into, if there is one.
export function headingOf(doc, cursor) {
  const heading = headingAt(outline(doc), cursor);
  return TAKE_STEPS.includes(heading?.kind) ? heading.text.trim().slice(heading.word.length).trim() || heading.word.slice(0, -1) : null;
}

// Describes a line by its heading, so that `lineAt` finds it again after other parts of the file have changed.
export function placeOf(doc, cursor) {
  const lines = outline(doc);
  const heading = headingAt(lines, cursor);
  const alike = lines.filter(({ text }) => text === heading?.text);
  return heading ? { heading: heading.text, nth: alike.indexOf(heading), below: Math.max(cursor - heading.number, 0) } : null;
}

export function lineAt(doc, { heading, nth, below }) {
  const lines = outline(doc);
  const found = lines.filter(({ text }) => text === heading)[nth];
  if (!found) return null;
  const next = lines.slice(found.number).find((line) => !line.isArgument && (/^\s*@/.test(line.text) || (isHeading(line) && line.kind !== "examples")));
  return Math.min(found.number + below, next ? next.number - 1 : lines.length);
}

export function newScenario(doc, name) {
  const lines = outline(doc);
  const feature = lines.some(({ kind }) => kind === "feature") ? "" : `${wordFor("feature")} New feature\n`;
  const indent = lines.findLast(({ kind }) => TAKE_STEPS.includes(kind))?.indent ?? "  ";
  const from = doc.toString().trimEnd().length;
  const insert = `${from ? "\n" : ""}${feature}\n${indent}${wordFor("scenario")} ${name}`;
  return { from, to: doc.length, insert: `${insert}\n`, end: from + insert.length };
}

// The change that puts a step after the one at the cursor, with the keyword that fits. Null outside a scenario.
export function newStep(doc, cursor, kind, sentence) {
  const lines = outline(doc);
  const heading = headingAt(lines, cursor);
  if (!TAKE_STEPS.includes(heading?.kind)) return null;
  const next = lines.slice(heading.number).find(isHeading);
  const body = lines.slice(heading.number, next ? next.number - 1 : lines.length);
  const isBare = (line) => line.number === cursor && line.isStep && line.text.trim() === line.word.trim();
  const all = body.filter((line) => line.isStep && !isBare(line));
  const steps = all[0]?.number <= cursor ? all.filter((line) => line.number <= cursor) : all;
  const earlier = steps.findLast((line) => ROLES.includes(line.kind))?.kind;
  const role = kind === "check" ? "then" : heading.kind === "background" ? "given" : "when";
  const text = `${steps.at(-1)?.indent ?? `${heading.indent}  `}${wordFor(role === earlier ? "and" : role)}${sentence}`;
  if (body.some(isBare)) {
    const { from, to } = doc.line(cursor);
    return { from, to, insert: text, end: from + text.length };
  }
  let after = (steps.at(-1) ?? heading).number;
  const continues = (line) => line && (steps.length ? line.isArgument : body.includes(line) && /^\s*[^\s@#]/.test(line.text));
  while (continues(lines[after])) after += 1; // past a table, a doc string, or the description
  const from = doc.line(after).to;
  return { from, insert: `\n${text}`, end: from + 1 + text.length };
}

// The changes that remove a scenario's first steps. The step that then comes first takes their keyword.
export function withoutSteps(doc, numbers) {
  const [first, lines] = [read(doc.line(numbers[0]).text), outline(doc)];
  const next = lines.slice(numbers.at(-1)).find((line) => line.isStep);
  const changes = numbers.map((number) => ({ from: doc.line(number).from, to: doc.line(number).to + 1 }));
  const from = doc.line(next.number).from + next.indent.length;
  return ROLES.includes(next.kind) ? changes : [...changes, { from, to: from + next.word.length, insert: first.word }];
}

"use strict";
// A model's text enters the page only through append(), which never reads it as markup.

const ROWS_AT_ONCE = 25;
const byId = (id) => document.getElementById(id);
const rows = JSON.parse(byId("histories").textContent);
// The largest part of the page, so it is parsed only when a row is opened.
let sources;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

const badge = (tone, text) => element("span", `badge ${tone}`, text);
const versionsOf = (row) => row.loops[byId("loop").selectedIndex].versions;
const isChanged = (version) => version.diff?.some(([kind]) => kind !== "=");
const FILTERS = {
  changed: isChanged,
  flagged: (version) => version.flags.length,
  looping: (version) => version.issues.includes("looping"),
  failed: (version) => version.errors.length,
};

// Offsets count characters, as Python does, and not UTF-16 units.
function marked(text, spans, wrap) {
  const characters = [...text];
  const ends = spans.flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, ...ends, characters.length])].sort((one, other) => one - other);
  return cuts.slice(1).map((end, at) => {
    const piece = characters.slice(cuts[at], end).join("");
    const covering = spans.filter((span) => span.start <= cuts[at] && end <= span.end);
    return covering.length ? wrap(piece, covering) : piece;
  });
}

function wordAt(documents, wordsBefore) {
  let left = wordsBefore;
  for (const [index, text] of documents.entries()) {
    for (const word of text.matchAll(/\S+/g)) {
      if (left-- > 0) continue;
      const start = [...text.slice(0, word.index)].length;
      return [{ document: index, start, end: start + 1, isPin: true }];
    }
  }
  return [];
}

function showSource(pane, documents, evidence = [], review = undefined) {
  const spans = [...evidence, ...(review ? wordAt(documents, review.evidence_at) : [])];
  let first;
  const wrap = (piece, covering) => {
    const isPin = covering.some((span) => span.isPin);
    const isEvidence = covering.some((span) => !span.isPin);
    const node = element(isEvidence ? "mark" : "span", isPin ? "pin" : "", piece);
    // An auditor lists its most telling passage first.
    if (covering.includes(spans[0])) first ??= node;
    return node;
  };
  pane.replaceChildren(
    ...documents.flatMap((text, index) => [
      element("h4", "", documents.length > 1 ? `Document ${index + 1}` : "Source"),
      element("p", "text", ...marked(text, spans.filter((span) => span.document === index), wrap)),
    ]),
  );
  if (first) {
    pane.scrollTop = first.offsetTop - 40;
    pane.scrollIntoView({ block: "nearest" });
  }
}

function claimButton(version, flag, review, choose) {
  const { start, end } = flag ?? review;
  const notes = [];
  if (flag) {
    const reason = flag.reason ? ` ${flag.reason}.` : "";
    notes.push(`Flagged by ${flag.auditor}, with support ${flag.support.toFixed(2)}.${reason}`);
  }
  if (review) {
    const finding = review.supported ? "supported" : "unsupported";
    notes.push(`The referee finds it ${finding}; its passage is near word ${review.evidence_at + 1}.`);
  }
  const button = element(
    "button",
    `claim ${flag || !review.supported ? "bad" : "good"}`,
    element("span", "", [...version.text].slice(start, end).join("")),
    element("span", "note", notes.join(" ")),
  );
  button.onclick = () => choose(button, flag?.evidence, review);
  return button;
}

function folded(title, ...children) {
  return element("details", "folded", element("summary", "note", title), ...children);
}

function versionView(version, choose) {
  const issues = version.issues.map((issue) => badge("neutral", issue));
  const view = element("div", "version", element("h4", "", version.name, ...issues));
  if (isChanged(version)) {
    const tags = { "=": "span", "-": "del", "+": "ins" };
    view.append(element("p", "text", ...version.diff.map(([kind, text]) => element(tags[kind], "", text))));
  } else if (version.diff) {
    view.append(element("p", "note", "No word changed."));
  } else if (version.text !== null) {
    const underlined = (piece) => element("span", "flagged", piece);
    view.append(element("p", "text", ...marked(version.text, version.flags, underlined)));
  }
  view.append(
    ...version.errors.map((error) => element("p", "", badge("bad", "failed"), " ", error)),
    ...version.notes.map((note) => element("p", "note", note)),
  );
  if (version.reply) view.append(folded("The reply, with its chatter", element("p", "text", version.reply)));

  const overlap = (one) => (other) => one.start < other.end && other.start < one.end;
  const flags = version.flags.map((flag) => claimButton(version, flag, version.reviews.find(overlap(flag)), choose));
  const others = version.reviews
    .filter((review) => !version.flags.some(overlap(review)))
    .map((review) => claimButton(version, undefined, review, choose));
  const isRepeat = version.diff && !isChanged(version);
  view.append(...(isRepeat && flags.length ? [folded(`Flags: ${flags.length}`, ...flags)] : flags));
  if (others.length) view.append(folded(`Sentences without a flag: ${others.length}`, ...others));
  return view;
}

function rowBody(index) {
  sources ??= JSON.parse(byId("sources")?.textContent ?? "[]");
  const documents = sources[index];
  const pane = element("div", "source", "This copy of the report leaves out the source.");
  const choose = (chosen, evidence, review) => {
    for (const button of body.querySelectorAll(".claim")) button.ariaPressed = button === chosen;
    if (documents) showSource(pane, documents, evidence, review);
  };
  const versions = versionsOf(rows[index]).map((version) => versionView(version, choose));
  const body = element("div", "halves", element("div", "", ...versions), pane);
  if (documents) showSource(pane, documents);
  return body;
}

function rowView(index) {
  const versions = versionsOf(rows[index]);
  const tags = Object.keys(FILTERS).filter((name) => versions.some(FILTERS[name]));
  const issues = versions.flatMap((version) => version.issues).filter((one) => one !== "unchanged");
  const badges = [...new Set([...tags, ...issues])].map((tag) => badge(tag === "failed" ? "bad" : "neutral", tag));
  const view = element("details", "row", element("summary", "", String(rows[index].id), ...badges));
  view.addEventListener("toggle", () => view.append(rowBody(index)), { once: true });
  return view;
}

function matching() {
  const words = byId("search").value.toLowerCase();
  const filter = FILTERS[byId("filter").value];
  return [...rows.keys()].filter((index) => {
    const versions = versionsOf(rows[index]);
    const texts = [String(rows[index].id), ...versions.map((version) => version.text ?? "")];
    return (!filter || versions.some(filter)) && texts.some((text) => text.toLowerCase().includes(words));
  });
}

function extendList() {
  const found = matching();
  const list = byId("list");
  list.append(...found.slice(list.children.length, list.children.length + ROWS_AT_ONCE).map(rowView));
  byId("count").textContent = `Showing ${list.children.length} of ${found.length}.`;
  byId("more").hidden = list.children.length === found.length;
}

function restartList() {
  byId("list").replaceChildren();
  extendList();
}

byId("loop").append(...rows[0].loops.map((loop) => new Option(loop.name)));
byId("loop").hidden = rows[0].loops.length === 1;
byId("filter").append(...["all rows", ...Object.keys(FILTERS)].map((name) => new Option(name)));
for (const id of ["search", "filter", "loop"]) byId(id).oninput = restartList;
byId("more").onclick = extendList;
restartList();

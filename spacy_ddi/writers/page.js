"use strict";
// All text reaches the page through text nodes, so none of it can become markup.
const { pairs, drugs, sentences, places } = JSON.parse(document.getElementById("data").textContent);
const PAGE_ROWS = 100;
const OVERVIEW_ROWS = 30;
const COLOURS = { mechanism: "#14539a", effect: "#a8480b", advise: "#1d7348", int: "#6b4fa3" };
const byId = id => document.getElementById(id);
const drugName = drug => drugs[drug][0];
const COLUMNS = {
  "Drug": row => drugName(row.drugs[0]),
  "Partner": row => drugName(row.drugs[1]),
  "Types": row => row.types.join(),
  "Score": row => row.score,
  "Documents": row => row.documents,
  "Statements": row => row.evidence.length,
};
const drugKeys = drugs.map(drug => drug.join(" ").toLowerCase());
const sentenceKeys = sentences.map(sentence => sentence.toLowerCase());
const state = { drug: null, column: "Documents", direction: -1, rows: [] };

for (const pair of pairs) {
  pair.evidence = pair.evidence.map(([sentence, place, type, score, marks]) => ({ sentence, place, type, score, marks }));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const colour = type => `background: ${Object.hasOwn(COLOURS, type) ? COLOURS[type] : "#566170"}`;
const typeBadge = type => element("span", { className: "type", style: colour(type) }, type);

function linkButton(text, action, properties = {}) {
  const onclick = event => { event.stopPropagation(); action(); };
  return element("button", { className: "link", onclick, ...properties }, text);
}

function drugButton(drug) {
  const choose = () => { state.drug = drug; byId("search").value = ""; update(); };
  return linkButton(drugName(drug), choose, { title: `Show its partners. ${drugs[drug][1] ?? ""}` });
}

function matchingRows() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [type, score, inSentences] = [byId("type").value, Number(byId("score").value), byId("in-sentences").checked];
  const rows = [];
  for (const pair of pairs) {
    if (state.drug !== null && !pair.drugs.includes(state.drug)) continue;
    const missing = words.filter(word => !pair.drugs.some(drug => drugKeys[drug].includes(word)));
    if (missing.length && !inSentences) continue;
    const evidence = pair.evidence.filter(statement => statement.score >= score && (!type || statement.type === type)
      && missing.every(word => sentenceKeys[statement.sentence].includes(word)));
    if (!evidence.length) continue;
    rows.push({
      drugs: pair.drugs[1] === state.drug ? [pair.drugs[1], pair.drugs[0]] : pair.drugs,
      types: [...new Set(evidence.map(statement => statement.type))].sort(),
      score: evidence[0].score,
      documents: Math.min(pair.documents, new Set(evidence.map(({ place }) => `${places[place][0]} ${places[place][4]}`)).size),
      evidence,
    });
  }
  const key = COLUMNS[state.column];
  return rows.sort((a, b) => state.direction * ((key(a) > key(b)) - (key(a) < key(b))));
}

function markedSentence({ sentence, marks }) {
  // Offsets count code points, as Python does.
  const characters = Array.from(sentences[sentence]);
  const parts = [];
  let position = 0;
  for (const [start, end] of marks.filter(Array.isArray)) {
    parts.push(characters.slice(position, start).join(""));
    parts.push(element("mark", {}, characters.slice(Math.max(start, position), end).join("")));
    position = Math.max(position, end);
  }
  const unnamed = marks.filter(mark => !Array.isArray(mark));
  return [...parts, characters.slice(position).join(""),
    ...unnamed.map(name => element("small", {}, " (unnamed here: the label's own drug, ", element("mark", {}, name), ")"))];
}

function statementView(statement) {
  const [id, title, section, url, source] = places[statement.place];
  const origin = url?.startsWith("https://") ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, title ?? id) : title ?? id;
  return element("p", {}, ...markedSentence(statement), element("br", {}), typeBadge(statement.type),
    element("small", { title: source }, `${statement.score.toFixed(2)} · `, origin, section ? ` · ${section}` : ""));
}

function evidenceView(evidence) {
  const cell = element("td", { colSpan: 7 });
  const more = element("button", {}, "Show more statements");
  let shown = 0;
  more.onclick = () => {
    more.remove();
    cell.append(...evidence.slice(shown, shown += PAGE_ROWS).map(statementView));
    if (shown < evidence.length) cell.append(more);
  };
  more.onclick();
  return element("tr", { className: "evidence" }, cell);
}

function rowView(row) {
  let opened = null;
  const toggle = () => {
    opened?.remove();
    opened = opened ? null : evidenceView(row.evidence);
    if (opened) view.after(opened);
    Object.assign(opener, { textContent: opened ? "▾" : "▸", ariaExpanded: String(Boolean(opened)) });
  };
  const opener = linkButton("▸", toggle, { ariaLabel: "Evidence", ariaExpanded: "false" });
  const cells = [[opener], ...row.drugs.map(drug => [drugButton(drug)]), row.types.map(typeBadge),
    [row.score.toFixed(2)], [row.documents], [row.evidence.length]];
  const view = element("tr", { className: "pair", onclick: toggle }, ...cells.map(cell => element("td", {}, ...cell)));
  return view;
}

function showMoreRows() {
  const shown = byId("pairs").querySelectorAll(".pair").length;
  byId("pairs").append(...state.rows.slice(shown, shown + PAGE_ROWS).map(rowView));
  byId("more").hidden = shown + PAGE_ROWS >= state.rows.length;
}

function showOverview() {
  const tallies = new Map();
  for (const row of state.rows) {
    for (const drug of row.drugs.slice(state.drug === null ? 0 : 1)) {
      if (!tallies.has(drug)) tallies.set(drug, { drug, total: 0, types: new Map() });
      const tally = tallies.get(drug);
      tally.total += row.evidence.length;
      for (const { type } of row.evidence) tally.types.set(type, (tally.types.get(type) ?? 0) + 1);
    }
  }
  const top = [...tallies.values()].sort((a, b) => b.total - a.total).slice(0, OVERVIEW_ROWS);
  const bar = ({ types }) => element("span", { className: "bar" }, ...[...types].sort().map(([type, count]) =>
    element("span", { title: `${type}: ${count}`, style: `${colour(type)}; width: ${100 * count / top[0].total}%` })));
  byId("overview").replaceChildren(
    element("h2", {}, state.drug === null ? "Drugs, by statements" : `Partners of ${drugName(state.drug)}`),
    element("p", { className: "note" }, state.drug === null ? "Click a drug to see its partners."
      : element("button", { onclick: () => { state.drug = null; update(); } }, "Back to all drugs")),
    ...top.map(tally => element("div", { className: "partner" }, drugButton(tally.drug), bar(tally), element("small", {}, tally.total))),
    element("p", { className: "note" }, tallies.size > top.length ? `and ${tallies.size - top.length} more in the table` : ""),
  );
}

function showColumns() {
  const sortBy = column => {
    const isText = ["Drug", "Partner", "Types"].includes(column);
    state.direction = column === state.column ? -state.direction : isText ? 1 : -1;
    state.column = column;
    update();
  };
  const order = state.direction > 0 ? "ascending" : "descending";
  byId("columns").replaceChildren(element("td", {}), ...Object.keys(COLUMNS).map(column =>
    element("th", { ariaSort: column === state.column ? order : "none" }, linkButton(column, () => sortBy(column)))));
}

function update() {
  state.rows = matchingRows();
  const statements = state.rows.reduce((sum, row) => sum + row.evidence.length, 0);
  byId("count").textContent = `${state.rows.length.toLocaleString("en")} pairs, ${statements.toLocaleString("en")} statements`;
  byId("pairs").replaceChildren();
  showColumns();
  showMoreRows();
  showOverview();
}

const types = new Set(pairs.flatMap(pair => pair.evidence.map(statement => statement.type)));
byId("type").append(...[...types].sort().map(type => element("option", {}, type)));
Object.assign(document.querySelector("form"), { oninput: update, onsubmit: event => event.preventDefault() });
byId("more").onclick = showMoreRows;
update();

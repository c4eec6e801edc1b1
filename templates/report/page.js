"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};
const [tools, filter, workChoice, triggerChoice, scope, clear, theme] =
  ["tools", "filter", "session", "trigger", "scope", "clear", "theme"].map(byId);
const dots = new Map(all("circle[data-entry]").map((dot) => [dot.dataset.entry, dot]));

// Searching. Only elements of the class "text" count: the page's own labels are the same everywhere.

// Each character is folded alone, so that a match can be traced back to the text.
const foldCharacter = (c) => c.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replace(/[‘’ʼ]/, "'").replace(/[“”„«»]/, '"').replace("ς", "σ");
const fold = (text) => text.replace(/[^\0-\x7f]/gu, foldCharacter).toLowerCase();

// terms splits a query into words and quoted phrases. A phrase that is still being typed has no end yet.
const terms = (query) => [...fold(query).matchAll(/"([^"]*)"?|\S+/g)].map((m) => (m[1] ?? m[0]).trim().replace(/\s+/g, " ")).filter(Boolean);

const linesOf = (root, selector) => all(selector, root).map((element) => ({ element, text: fold(element.textContent) }));
const holdsAll = (line, words) => words.every((word) => line.text.includes(word));
// As in commands, the start or the end of an id is enough. A shorter word is not taken for one.
const names = (ids, word) => word.length >= 4 && ids.some((id) => id.startsWith(word) || id.endsWith(word));

const rows = all(".row").map((element) => ({ element, ids: [fold(element.dataset.work)], lines: linesOf(element, ".text") }));
const entries = all(".entry").map((element) => {
  const session = element.closest(".session");
  return {
    element, session,
    ids: [element.id, element.dataset.work, session.dataset.session].map(fold),
    lines: linesOf(element, ".text"),
    added: linesOf(element, ".added .text"),
    changed: linesOf(element, ".added .text, .removed .text"),
  };
});

let wanted = [];

// marked returns a text as nodes, with what the search matches in <mark>.
function marked(text) {
  const characters = [...text], owners = [], hit = [];
  let folded = "";
  characters.forEach((c, i) => {
    folded += fold(c);
    while (owners.length < folded.length) owners.push(i);
  });
  for (const word of wanted) {
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) {
      for (let i = owners[at]; i <= owners[at + word.length - 1]; i++) hit[i] = true;
    }
  }
  const runs = [];
  characters.forEach((c, i) => (i > 0 && hit[i] === hit[i - 1] ? (runs[runs.length - 1].text += c) : runs.push({ text: c, hit: hit[i] })));
  return runs.map((run) => (run.hit ? make("mark", run.text) : run.text));
}

// highlight passes over what is closed or hidden, which is most of a large page.
function highlight(root) {
  for (const element of all(".text, .copy code", root)) {
    if (element.closest("[hidden], details:not([open]) > .body")) continue;
    const text = element.textContent, folded = fold(text);
    const matches = wanted.some((word) => (element.matches(".text") ? folded.includes(word) : names([folded], word)));
    if (matches) element.replaceChildren(...marked(text));
    else if (element.firstElementChild) element.textContent = text;
  }
}

// showWhy puts the line that matches under a closed entry's headline, unless that matches itself.
function showWhy(entry, lines, words) {
  const found = entry.element.querySelector(".found");
  const line = words.length > 0 && (lines.find((l) => holdsAll(l, words)) ?? lines.find((l) => words.some((word) => l.text.includes(word))));
  found.hidden = !line || line.text === entry.lines[0].text;
  found.replaceChildren(...(found.hidden ? [] : marked(line.element.textContent)));
}

// firstAppearance tells of the earliest rule, decision or new line that holds all the words.
function firstAppearance(shown) {
  const statements = rows.filter((row) => !row.element.hidden && row.element.closest("#statements"));
  const places = [
    ...statements.filter((row) => holdsAll(row.lines[0], wanted)).map(({ element }) => ({ element, link: element.querySelector(".when a")?.hash })),
    ...shown.filter((entry) => entry.added.some((line) => holdsAll(line, wanted))).map(({ element }) => ({ element, link: "#" + element.id })),
  ].map(({ element, link }) => ({ time: element.querySelector("time"), link }));
  if (places.length === 0) return [];
  const { time, link } = places.reduce((first, place) => (place.time.dateTime < first.time.dateTime ? place : first));
  return [" · first appeared ", link ? Object.assign(make("a", time.textContent), { href: link }) : time.textContent];
}

const shortList = 6;
const expanded = new Set();

// showRows keeps the overview to one screen until the reader asks for more.
function showRows(list, matching, filtered) {
  const cut = !filtered && !expanded.has(list) && matching.length > shortList + 1;
  for (const row of all(".row", list)) row.hidden = true;
  for (const row of cut ? matching.slice(0, shortList) : matching) row.hidden = false;
  list.hidden = matching.length === 0;
  Object.assign(list.querySelector(".more"), { hidden: !cut, textContent: `Show all ${matching.length}` });
}

function applyFilter() {
  wanted = terms(filter.value);
  const inChanges = scope.getAttribute("aria-pressed") === "true";
  const filtered = wanted.length > 0 || workChoice.value !== "" || triggerChoice.value !== "";
  const wordsFor = ({ ids }) => wanted.filter((word) => !names(ids, word));
  const holdsEach = (thing) => wordsFor(thing).every((word) => thing.lines.some((line) => line.text.includes(word)));

  const shown = entries.filter((entry) => {
    const { element, session, changed } = entry, words = wordsFor(entry);
    const matches = ["", session.id, element.dataset.work].includes(workChoice.value) && ["", element.dataset.trigger].includes(triggerChoice.value) &&
      (inChanges && words.length > 0 ? changed.some((line) => holdsAll(line, words)) : holdsEach(entry));
    element.hidden = !matches;
    dots.get(element.id)?.classList.toggle("dim", !matches);
    showWhy(entry, inChanges ? changed : entry.lines, matches ? words : []);
    return matches;
  });
  const sessions = new Set(shown.map((entry) => entry.session)), work = new Set(shown.map((entry) => entry.element.dataset.work));
  for (const session of all(".session")) session.hidden = !sessions.has(session);
  const chosen = (row) => workChoice.value === "" || work.has(row.element.dataset.work);
  const inWork = (row) => row.element.closest("#work") && work.has(row.element.dataset.work);
  const matching = rows.filter((row) => inWork(row) || (triggerChoice.value === "" && chosen(row) && holdsEach(row))).map((row) => row.element);
  for (const list of all(".list")) showRows(list, matching.filter((row) => list.contains(row)), filtered);

  byId("matches").replaceChildren(...(filtered ? [`Showing ${shown.length} of ${entries.length}`] : []), ...(wanted.length > 0 ? firstAppearance(shown) : []));
  clear.disabled = !filtered && !inChanges;
  highlight(document);
}

function clearFilters() {
  filter.value = workChoice.value = triggerChoice.value = "";
  scope.setAttribute("aria-pressed", false);
  applyFilter();
}

function reveal(id) {
  const details = byId(id)?.querySelector(":scope > details");
  if (!details) return;
  if (!details.checkVisibility()) clearFilters();
  details.open = true;
  details.parentElement.scrollIntoView();
  details.firstElementChild.focus({ preventScroll: true });
}

async function copy(button) {
  getSelection().selectAllChildren(button); // If the browser refuses its clipboard, the id is ready to be copied by hand.
  await navigator.clipboard.writeText(button.textContent);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

// spreadDots moves each dot that would cover another to the nearest free place. The curve still shows the true size.
function spreadDots(plot) {
  const circles = all("circle", plot), { width, height } = plot.getBoundingClientRect();
  if (circles.length === 0 || width === 0) return;
  const step = 2 * circles[0].r.baseVal.value + 1, placed = new Map();
  const cell = (x, y) => `${Math.floor(x / step)} ${Math.floor(y / step)}`;
  const isFree = (x, y) => [-step, 0, step].every((dx) => [-step, 0, step].every((dy) =>
    (placed.get(cell(x + dx, y + dy)) ?? []).every((other) => Math.hypot(other.x - x, other.y - y) > step - 0.5)));
  const reach = Math.min(Math.ceil(Math.sqrt(circles.length)) + 2, 30), moves = [];
  for (let dx = -reach; dx <= reach; dx++) for (let dy = -reach; dy <= reach; dy++) moves.push([dx * step, dy * step]);
  // A move up or down keeps a dot at its time.
  moves.sort((a, b) => Math.hypot(1.5 * a[0], a[1]) - Math.hypot(1.5 * b[0], b[1]));
  for (const circle of circles) {
    const x = (width * parseFloat(circle.getAttribute("cx"))) / 100, y = (height * parseFloat(circle.getAttribute("cy"))) / 100;
    const inside = (dx, dy) => x + dx >= 0 && x + dx <= width && y + dy >= 0 && y + dy <= height;
    const [dx, dy] = moves.find(([dx, dy]) => inside(dx, dy) && isFree(x + dx, y + dy)) ?? [0, 0];
    placed.set(cell(x + dx, y + dy), [...(placed.get(cell(x + dx, y + dy)) ?? []), { x: x + dx, y: y + dy }]);
    circle.setAttribute("transform", `translate(${dx} ${dy})`);
  }
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (document.documentElement.dataset.theme ?? (systemDark.matches ? "dark" : "light")) === "dark";
const showTheme = () => theme.setAttribute("aria-pressed", isDark());

theme.addEventListener("click", () => {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  showTheme();
});
systemDark.addEventListener("change", showTheme);
scope.addEventListener("click", () => {
  scope.setAttribute("aria-pressed", scope.getAttribute("aria-pressed") !== "true");
  applyFilter();
});
clear.addEventListener("click", () => {
  clearFilters();
  filter.focus();
});
tools.addEventListener("input", applyFilter);
document.addEventListener("click", (event) => {
  const { target } = event, link = target.closest("a");
  if (target.closest(".copy")) copy(target.closest(".copy"));
  if (target.matches(".more")) {
    const list = target.closest(".list");
    expanded.add(list);
    applyFilter();
    Object.assign(all(".row", list)[shortList], { tabIndex: -1 }).focus();
  }
  // The browser's own jump would come after this, and take the focus from the entry.
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    location.hash = link.hash;
  }
  reveal(target.dataset?.entry ?? link?.hash.slice(1));
});
document.addEventListener("toggle", ({ target }) => {
  dots.get(target.parentElement.id)?.classList.toggle("open", target.open);
  highlight(target);
}, true);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearFilters();
  if (event.key !== "/" || event.target === filter || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  filter.focus();
});
// A browser may refill the controls when the page is opened again.
addEventListener("pageshow", applyFilter);
addEventListener("hashchange", () => reveal(location.hash.slice(1)));

const measureTools = () => document.documentElement.style.setProperty("--tools", getComputedStyle(tools).position === "sticky" ? `${tools.offsetHeight}px` : "0px");
new ResizeObserver(measureTools).observe(tools);
const plots = new ResizeObserver((changes) => changes.forEach(({ target }) => spreadDots(target.querySelector(".plot"))));
for (const figure of all("figure")) plots.observe(figure);

tools.hidden = false;
measureTools();
showTheme();
applyFilter();
reveal(location.hash.slice(1));

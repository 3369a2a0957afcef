// Shows the place that the address names: the search, the filters, the order of the table, and the
// open submission. Every control only changes the address. The page's content is all in its HTML.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

const table = element("results", HTMLTableElement);
const scroller = element("scroller", HTMLElement);
const search = element("search", HTMLInputElement);
const doubtful = element("doubtful", HTMLInputElement);
const failed = element("failed", HTMLElement);
const count = element("count", HTMLElement);
const dialog = element("submission", HTMLDialogElement);
const panel = element("panel", HTMLElement);
const body = table.tBodies[0];
const headings = [...table.rows[0].cells];
const { style } = document.documentElement;
const pageTitle = document.title;
const collator = new Intl.Collator(undefined, { numeric: true });

const OUTCOMES = "AC PA WA TLE MLE OLE RE CE JE missing refused stopped held".split(" ");
const NO_SUBMISSION = { student: "", submission: "", problem: "" };

/** Forgives letter case and accents. @param {string} text */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {{ hash: string }} address */
const placeOf = (address) => new URLSearchParams(address.hash.slice(1));

/** @param {URLSearchParams} place */
const submissionOf = (place) => JSON.stringify(Object.keys(NO_SUBMISSION).map((name) => place.get(name)));

const rows = [...body.rows].map((row, index) => ({
  row,
  index,
  keys: fold(row.dataset.keys ?? "").split("\n"),
  text: fold(`${[...row.cells].map((cell) => cell.textContent).join(" ")} ${row.dataset.keys}`),
  results: [...row.querySelectorAll("a")].map((link) => {
    const place = placeOf(link);
    // A link reads like `50 WA` or `held refused`.
    const words = (link.textContent ?? "").split(" ");
    return { link, words, name: submissionOf(place), problem: fold(place.get("problem") ?? "") };
  }),
}));
/** @typedef {(typeof rows)[number]} Row */
const problems = new Set(rows.flatMap((row) => row.results.map((result) => result.problem)));

/**
 * @param {string} query
 * @returns {(row: Row) => boolean}
 */
function searchFor(query) {
  const words = query.split(/\s+/).filter(Boolean);
  // `team 1` must not also find team 10, or every row that has a 1 in it.
  const whole = fold(words.join(" "));
  if (whole && rows.some((row) => row.keys.includes(whole))) return (row) => row.keys.includes(whole);

  const named = words.filter((word) => problems.has(fold(word)) && !OUTCOMES.includes(word));
  // Alone, `RE` means the verdict and `re` part of a name. Beside a problem, both mean the verdict.
  /** @param {string} word */
  const outcomeOf = (word) =>
    OUTCOMES.find((one) => (named.length > 0 && !named.includes(word) ? fold(one) === fold(word) : one === word));
  const wanted = words
    .flatMap((word) => outcomeOf(word) ?? [])
    .map((outcome, at) => ({ outcome, problem: fold(named[at] ?? named.at(-1) ?? "") }));
  const rest = words.filter((word) => !outcomeOf(word) && !(wanted.length > 0 && named.includes(word))).map(fold);
  return ({ text, results }) =>
    rest.every((word) => text.includes(word)) &&
    wanted.every(({ outcome, problem }) =>
      results.some((one) => one.words.includes(outcome) && (!problem || one.problem === problem)),
    );
}

/** The case that the address names, with the panels of those who failed it. @param {URLSearchParams} place */
function failedCase(place) {
  const links = [...document.querySelectorAll("a[data-failed]")].filter((one) => one instanceof HTMLAnchorElement);
  const link = links.find((one) => placeOf(one).get("failed") === place.get("failed"));
  if (!link) return undefined;
  const [problem, ...name] = (place.get("failed") ?? "").split("/");
  return { problem, name: name.join("/"), panels: new Set(link.dataset.failed?.split(" ")) };
}

/** @param {URLSearchParams} place */
function filter(place) {
  const query = place.get("search") ?? "";
  if (search.value !== query) search.value = query;
  doubtful.checked = place.has("look");
  const chosen = failedCase(place);
  failed.hidden = !chosen;
  failed.textContent = chosen ? `Failed ${chosen.problem}, case ${chosen.name}` : "";
  const fits = searchFor(query);
  let shown = 0;
  for (const one of rows) {
    const hasFailed = !chosen || one.results.some(({ link }) => chosen.panels.has(link.dataset.panel ?? ""));
    const isShown = hasFailed && fits(one) && (!doubtful.checked || one.row.classList.contains("doubtful"));
    if (one.row.hidden === isShown) one.row.hidden = !isShown;
    if (isShown) shown += 1;
  }
  const all = `${rows.length} ${count.dataset.noun}${rows.length === 1 ? "" : "s"}`;
  count.textContent = shown === rows.length ? all : `${shown} of ${all}`;
  const filters = [query && `Search: ${query}`, doubtful.checked && "Needs a look", failed.textContent];
  element("printed-filter", HTMLElement).textContent = [count.textContent, ...filters].filter(Boolean).join(" · ");
}

let order = "";

/** @param {URLSearchParams} place */
function sort(place) {
  const heading = headings.find((one) => one.dataset.name === place.get("sort"));
  const sign = place.has("down") ? -1 : 1;
  const wanted = heading ? `${heading.cellIndex} ${sign}` : "";
  if (wanted === order) return;
  order = wanted;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = rows.map(({ row }) => {
    const cell = row.cells[heading?.cellIndex ?? 0];
    return { row, value: Number(cell.dataset.value ?? -1), text: cell.textContent ?? "" };
  });
  const isNumber = heading?.classList.contains("number");
  if (heading) keyed.sort((a, b) => sign * (isNumber ? a.value - b.value : collator.compare(a.text, b.text)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

/** The table's link to the open submission. @type {HTMLAnchorElement | undefined} */
let current;

/** @param {URLSearchParams} place */
function showSubmission(place) {
  const name = submissionOf(place);
  const row = rows.find(({ results }) => results.some((one) => one.name === name));
  const link = row?.results.find((one) => one.name === name)?.link;
  if (link === current) return;
  const before = current;
  current = link;
  const who = row?.row.cells[0].textContent?.trim() ?? "";
  document.title = link ? `${who}, ${place.get("problem")} · ${pageTitle}` : pageTitle;
  if (!row || !link) {
    dialog.close();
    // Someone who came from a link outside the table stays there.
    if (!document.activeElement?.closest("#looks")) before?.focus();
    return;
  }
  element("who", HTMLElement).textContent = who;
  // gavel wrote this markup, and escaped all that came from a student or a checker.
  panel.innerHTML = element(`panel-${link.dataset.panel}`, HTMLScriptElement).text;
  element("steps", HTMLElement).innerHTML = document.getElementById(`steps-${row.index}`)?.textContent ?? "";
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  if (!dialog.contains(document.activeElement)) element("close", HTMLElement).focus();
  const chosen = failedCase(place);
  if (chosen?.problem === place.get("problem")) showCase(chosen.name);
}

/** @param {string} name */
function showCase(name) {
  const label = [...panel.querySelectorAll(".case .name")].find((one) => one.firstChild?.textContent?.trim() === name);
  label?.closest("details")?.setAttribute("open", "");
  label?.closest(".case")?.scrollIntoView();
}

function show() {
  const place = placeOf(location);
  sort(place);
  filter(place);
  showSubmission(place);
  const isLost = (place.has("problem") && !current) || (place.has("failed") && failed.hidden);
  element("lost", HTMLElement).hidden = !isLost;
}

/** The browser remembers how far the page is scrolled, but not the table or the dialog. */
function rememberScrolling() {
  history.replaceState({ table: scroller.scrollTop, dialog: dialog.scrollTop }, "");
}

function restore() {
  show();
  if (!history.state) return;
  scroller.scrollTop = history.state.table;
  dialog.scrollTop = history.state.dialog;
}

/**
 * Changes parts of the address. An empty value removes its part.
 * @param {Record<string, string>} changes
 * @param {boolean} isStep Whether Back undoes it.
 */
function go(changes, isStep = true) {
  const place = placeOf(location);
  for (const [name, value] of Object.entries(changes)) {
    if (value) place.set(name, value);
    else place.delete(name);
  }
  const address = `#${place}`;
  if (isStep && `${place}` !== `${placeOf(location)}`) {
    rememberScrolling();
    history.pushState(null, "", address);
  } else history.replaceState(history.state, "", address);
  show();
}

/** A link to a submission keeps the search and the filters. Any other replaces them. @param {HTMLAnchorElement} link */
function follow(link) {
  const place = Object.fromEntries(placeOf(link));
  if (place.problem) return go({ ...NO_SUBMISSION, ...place });
  go({ search: "", look: "", failed: "", ...place });
  element("rows", HTMLElement).scrollIntoView();
}

/**
 * The same column's link in the nearest row that is shown.
 * @param {HTMLElement | undefined} link
 * @param {number} step
 */
function neighbour(link, step) {
  const [row, cell] = [link?.closest("tr"), link?.closest("td")];
  if (!row || !cell) return undefined;
  const shown = [...body.rows].filter((other) => !other.hidden || other === row);
  return shown[shown.indexOf(row) + step]?.cells[cell.cellIndex].querySelector("a") ?? undefined;
}

/** @param {number} step */
function move(step) {
  const next = neighbour(current, step);
  if (next) follow(next);
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    go({ sort: heading.dataset.name ?? "", down: heading.getAttribute("aria-sort") === "ascending" ? "1" : "" });
  });
}
// A search is one step for Back, however many letters it has.
search.addEventListener("input", () => go({ search: search.value }, !search.value || !placeOf(location).has("search")));
doubtful.addEventListener("change", () => go({ look: doubtful.checked ? "1" : "" }));
failed.addEventListener("click", () => go({ failed: "" }));
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});
body.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || !(event.target instanceof HTMLElement)) return;
  event.preventDefault();
  neighbour(event.target, step)?.focus();
});
element("previous", HTMLElement).addEventListener("click", () => move(-1));
element("next", HTMLElement).addEventListener("click", () => move(1));
element("close", HTMLElement).addEventListener("click", () => go(NO_SUBMISSION));
dialog.addEventListener("mousedown", (event) => {
  if (event.clientX < dialog.getBoundingClientRect().left) go(NO_SUBMISSION);
});
// Escape closes the dialog without us.
dialog.addEventListener("close", () => {
  if (current && !dialog.open) go(NO_SUBMISSION);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === search) return;
  if (dialog.open && (event.key === "j" || event.key === "k")) move(event.key === "j" ? 1 : -1);
  if (!dialog.open && event.key === "/") {
    event.preventDefault();
    search.focus();
  }
});
element("theme", HTMLElement).addEventListener("click", () => {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
for (const box of [scroller, dialog]) box.addEventListener("scrollend", rememberScrolling);
// Setting the printed heading restyles every row, so it waits until it is needed.
addEventListener("beforeprint", () => style.setProperty("--heading", `"${CSS.escape(document.title)}"`));
addEventListener("popstate", restore);
restore();
if (!element("lost", HTMLElement).hidden) element("rows", HTMLElement).scrollIntoView();

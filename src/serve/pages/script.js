// Keeps parts of a page up to date. Every page also works without it, after a reload.

/** @param {number} seconds */
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** A link has its code after `#`, which the browser does not send. */
function signInFromLink() {
  const form = document.querySelector("#sign-in");
  const field = form?.querySelector("input");
  if (!(form instanceof HTMLFormElement) || !field || location.hash.length < 2) return;
  field.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.submit();
}

function showLocalTimes() {
  const format = new Intl.DateTimeFormat(undefined, {
    day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

/** It counts from the server's figure, because this machine's clock may be wrong. @param {HTMLElement} element */
async function countDown(element) {
  const end = Date.now() + Number(element.dataset.secondsLeft) * 1000;
  for (let left; (left = Math.round((end - Date.now()) / 1000)) > 0; await sleep(1)) {
    /** @type {[number, string][]} */
    const parts = [[left / 86400, "day"], [(left / 3600) % 24, "hour"], [(left / 60) % 60, "minute"], [left % 60, "second"]];
    const first = parts.findIndex(([count]) => count >= 1);
    const shown = parts.slice(first, first + 2).filter(([count]) => count >= 1);
    const words = shown.map(([count, unit]) => `${Math.floor(count)} ${unit}${count < 2 ? "" : "s"}`);
    element.textContent = `${words.join(" ")} left`;
  }
  element.textContent = "That time has come, so reload the page";
}

function filterStudents() {
  const search = document.querySelector("#search");
  if (!(search instanceof HTMLInputElement)) return;
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of document.querySelectorAll("#class tbody tr")) {
    const text = row.firstElementChild?.textContent?.toLowerCase() ?? "";
    row.toggleAttribute("hidden", !words.every((word) => text.includes(word)));
  }
}

/** Keeps the focus and the place in a table. @param {HTMLElement} part @param {string} html */
function replace(part, html) {
  const controls = () => [...part.querySelectorAll("a, button")];
  const nameOf = (/** @type {Element} */ control) => control.getAttribute("href") ?? control.getAttribute("value");
  const focused = controls().filter((control) => control === document.activeElement).map(nameOf);
  const { scrollTop = 0, scrollLeft = 0 } = part.querySelector(".scroll") ?? {};
  // The server wrote this markup, and escaped all that came from a student or a checker.
  part.innerHTML = html;
  showLocalTimes();
  filterStudents();
  part.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  const again = controls().find((control) => focused.includes(nameOf(control)));
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @param {HTMLElement} part */
async function keepLive(part) {
  let last = "";
  while (!part.querySelector("[data-final]")) {
    await sleep(Number(part.dataset.every));
    if (document.hidden) continue;
    const response = await fetch(part.dataset.live ?? "").catch(() => undefined);
    const html = await response?.text().catch(() => undefined);
    const notice = document.querySelector("#offline");
    // Leaving the page would lose what the student has typed.
    if (notice && response?.redirected) notice.textContent = "You are signed out. Copy what you typed, and sign in again.";
    const isGood = response?.ok && !response.redirected && html !== undefined;
    notice?.toggleAttribute("hidden", Boolean(isGood));
    if (isGood && html !== last) replace(part, (last = html));
  }
}

/** Catches the mistakes that would cost a page load. @param {HTMLFormElement} form */
function checkBeforeSending(form) {
  const [picker, text, language] = [form.querySelector("input[type=file]"), form.querySelector("textarea"), form.querySelector("select")];
  if (!(picker instanceof HTMLInputElement) || !text || !language) return;
  let isSent = false;
  const check = () => {
    const bytes = [...(picker.files ?? [])].reduce((sum, file) => sum + file.size, 0);
    picker.setCustomValidity(bytes > Number(form.dataset.maxBytes) ? "This is too large. Leave out what is built." : "");
    language.required = text.value.trim() !== "";
    isSent = false;
  };
  form.addEventListener("input", check);
  addEventListener("pageshow", check);
  // A double click must not use two attempts.
  form.addEventListener("submit", (event) => {
    if (isSent) event.preventDefault();
    isSent = true;
    setTimeout(check, 10_000);
  });
}

signInFromLink();
addEventListener("hashchange", signInFromLink);
showLocalTimes();
document.querySelector("#search")?.addEventListener("input", filterStudents);
for (const element of document.querySelectorAll("[data-seconds-left], [data-live], [data-max-bytes], [data-confirm]")) {
  if (!(element instanceof HTMLElement)) continue;
  const { secondsLeft, live, maxBytes, confirm: question } = element.dataset;
  if (secondsLeft) countDown(element);
  if (live) keepLive(element);
  if (maxBytes && element instanceof HTMLFormElement) checkBeforeSending(element);
  if (question) element.addEventListener("submit", (event) => confirm(question) || event.preventDefault());
}

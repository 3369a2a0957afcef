"use strict";

document.getElementById("theme")?.addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

// A plain link would move the whole page. This moves only the other side, to the same height.
document.addEventListener("click", (event) => {
  const link = event.target;
  if (!(link instanceof HTMLAnchorElement)) return;
  const partner = document.getElementById(link.hash.slice(1));
  const [here, there] = [link.closest(".files"), partner?.closest(".files")];
  if (!partner || !here || !there) return;
  event.preventDefault();
  const top = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
  there.scrollTop += top(partner) - top(there) - (top(link) - top(here));
  partner.focus();
});

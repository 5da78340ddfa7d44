/* The bar at the top: the title, the search box and the theme switch. */
import { measuredTime, report } from "./data.js";
import { byId, onKeys } from "./dom.js";
import { formatShare, plural, visible } from "./format.js";
import { darkTheme, matches, selection } from "./state.js";

/** @param {string} text */
function search(text) {
  const wanted = text.trim().toLowerCase();
  const found = report.hotspots.procedures.filter(({ name, unit }) =>
    [name, unit].some((field) => field.toLowerCase().includes(wanted)),
  );
  const self = found.reduce((sum, procedure) => sum + measuredTime(procedure), 0);
  const share = formatShare(self, report.totals.self);
  const result = `${plural(found.length, "procedure")}, ${share} of self time`;
  byId("search-result").textContent = wanted ? result : "";
  matches.set(wanted ? new Set(found) : undefined);
}

function setUpSearch() {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("input", () => search(box.value));
  onKeys(box, {
    Enter: () => {
      const found = [...(matches.value ?? [])];
      const next = selection.value ? found.indexOf(selection.value) + 1 : 0;
      if (found.length > 0) selection.set(found[next % found.length]);
    },
    Escape: () => search((box.value = "")),
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
}

function setUpTheme() {
  const button = byId("theme");
  const apply = () => {
    document.documentElement.dataset.theme = darkTheme.value ? "dark" : "light";
    button.textContent = darkTheme.value ? "Light theme" : "Dark theme";
  };
  const system = matchMedia("(prefers-color-scheme: dark)");
  darkTheme.set(system.matches);
  apply();
  darkTheme.watch(apply);
  system.addEventListener("change", () => darkTheme.set(system.matches));
  button.addEventListener("click", () => darkTheme.set(!darkTheme.value));
}

export function showHeader() {
  document.title = `${visible(report.title)} · nxprof`;
  byId("title").textContent = byId("title").title = visible(report.title);
  setUpSearch();
  setUpTheme();
}

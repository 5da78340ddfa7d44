/* The bar at the top: the title and the theme switch. */
import { report } from "./data.js";
import { byId } from "./dom.js";
import { visible } from "./format.js";
import { darkTheme } from "./state.js";

const THEME_KEY = "nxprof-theme";

/**
 * A browser may deny storage, as to a page in a sandboxed frame. The theme then lasts until reload.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function setUpTheme() {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const apply = () => {
    const dark = chosen ? chosen === "dark" : system.matches;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light theme" : "Dark theme";
    darkTheme.set(dark);
  };
  apply();
  system.addEventListener("change", apply);
  button.addEventListener("click", () => {
    const theme = darkTheme.value ? "light" : "dark";
    chosen = theme;
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
    apply();
  });
}

export function showHeader() {
  document.title = `${visible(report.title)} · nxprof`;
  byId("title").textContent = byId("title").title = visible(report.title);
  /* The panel and every jump keep clear of the header, however many lines it takes. */
  const header = byId("header");
  const measure = () =>
    document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`);
  new ResizeObserver(measure).observe(header);
  setUpTheme();
}

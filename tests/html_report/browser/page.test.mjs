/* The tables, the search, the themes, and captures with odd names or little in them. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { column, press, selected } from "./page.mjs";

const hotspots = async (page) => (await column(page, "Hotspots")).join(" ");
const sortBy = (page, name) => page.locator("#hotspots").getByRole("button", { name }).click();

async function headingsSort(page) {
  assert.equal(await hotspots(page), "lex read draw parse main load");
  const [first] = await page.locator("#hotspots tbody tr").allInnerTexts();
  assert.match(first, /^lex\tlexer\t33.3%\t500 ms\t500 ms\t3\t/);
  await sortBy(page, "Inclusive");
  assert.equal(await hotspots(page), "main parse lex load read draw");
  await sortBy(page, "Inclusive");
  assert.equal(await hotspots(page), "draw read lex load parse main");
  assert.equal(await page.textContent("#hotspots [aria-sort=ascending]"), "Inclusive");
  await sortBy(page, "Procedure");
  assert.equal(await hotspots(page), "draw lex load main parse read");
}

async function rowsLeadToCallersAndCallees(page) {
  assert.deepEqual(await column(page, "Callers"), ["parse", "draw"]);
  assert.deepEqual(await column(page, "Callers", 3), ["400 ms", "100 ms"]);
  await page.locator("#hotspots tr", { hasText: "main" }).click();
  assert.deepEqual(await column(page, "Callees"), ["parse", "draw"]);
  await page.locator("#details tr", { hasText: "draw" }).click();
  assert.deepEqual(await column(page, "Callers"), ["main"]);
  assert.deepEqual(await page.locator(".frame.selected").allTextContents(), ["draw"]);
}

async function searchFilters(page) {
  await press(page, "/", "a", "d");
  assert.equal(await hotspots(page), "read load");
  assert.deepEqual(await column(page, "Slowest calls"), ["load", "read"]);
  assert.equal(
    await page.textContent("#search-result"),
    "2 procedures, lighting 33.3% of traced time",
  );
  await press(page, "Enter", "Enter");
  assert.equal(await selected(page), "load");
  await press(page, "(");
  assert.equal(await hotspots(page), "");
  await press(page, "Escape");
  assert.equal((await column(page, "Hotspots")).length, 6);
}

async function tabReachesEveryPart(page) {
  const focused = () => page.evaluate(() => document.activeElement.closest("[id]")?.id);
  const stops = new Set();
  for (let presses = 0; presses < 80 && !stops.has("details"); presses++) {
    await press(page, "Tab");
    stops.add(await focused());
  }
  for (const id of ["search", "theme", "flame", "hotspots", "timeline", "slowest", "details"]) {
    assert.ok(stops.has(id), id);
  }
  await page.focus("#hotspots tbody tr");
  await press(page, "ArrowDown", "ArrowDown", "Enter", "c");
  assert.equal(await selected(page), "draw");
  await press(page, "Enter");
  assert.equal(await selected(page), "main");
}

/** The lowest WCAG contrast between any frame or cell and its text. */
function lowestContrast() {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const light = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const channels = [...pen.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = channels.map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ratios = [...document.querySelectorAll(".frame, section")].map((box) => {
    const { color, backgroundColor } = getComputedStyle(box);
    const ratio = light(color) / light(backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
  return Math.min(...ratios);
}

async function bothThemesAreReadable(page) {
  assert.ok((await page.evaluate(lowestContrast)) >= 4.5);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForSelector("html[data-theme=dark]");
  assert.ok((await page.evaluate(lowestContrast)) >= 4.5);
  await page.click("#theme");
  await page.waitForSelector("html[data-theme=light]");
}

async function aNarrowWindowNeedsNoSidewaysScrolling(page) {
  await page.setViewportSize({ width: 420, height: 800 });
  await page.waitForFunction(() => document.querySelector(".frame").offsetWidth < 420);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 420);
}

async function namesStayText(page) {
  const names = JSON.parse(readFileSync(`${process.env.REPORTS}/names.json`, "utf8"));
  const shown = [...names.slice(0, -1), "\\x1b[31mred\\x0aline\\u202edesrever"];
  assert.deepEqual((await column(page, "Hotspots")).sort(), [...shown].sort());
  for (const [index, name] of shown.entries()) {
    await page.click(`#frame-${index + 1}`);
    assert.equal(await selected(page), name);
  }
  assert.equal(await page.title(), "<i>&amp;.nxtrace · nxprof");
  assert.equal(await page.locator("img, b, i").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
  assert.equal(await page.evaluate(() => window.injected), undefined);
}

async function longNamesAreShortenedButFound(page) {
  await page.fill("#search", "allocator");
  assert.equal(await hotspots(page), "game::world::step");
  assert.equal(await page.textContent("#frame-1"), "game::world::step");
  assert.match(await selected(page), /^void game::world<std::vector<.*const$/);
}

async function lossesAndLimitsAreShown(page) {
  assert.match(await page.innerText("#warnings"), /lost 6 events/);
  assert.match(await page.innerText("#timeline-section"), /no start times/);
  assert.equal(await page.isVisible("#timeline"), false);
  await page.locator("#slowest tr", { hasText: "Fail" }).click();
  assert.deepEqual(await column(page, "Callers"), ["Run"]);
}

async function noCallsIsAPageToo(page) {
  assert.match(await page.innerText("#hotspots"), /No procedure to show/);
}

async function callsThatTookNoTimeShowNoNonsense(page) {
  await page.focus("#flame");
  await press(page, "ArrowDown", "Enter", "ArrowDown");
  await page.locator("#slowest tbody tr").first().click();
  assert.doesNotMatch(await page.innerText("body"), /NaN|Infinity|undefined|null/);
}

export const cases = [
  ["small", headingsSort],
  ["small", rowsLeadToCallersAndCallees],
  ["small", searchFilters],
  ["small", tabReachesEveryPart],
  ["small", bothThemesAreReadable],
  ["small", aNarrowWindowNeedsNoSidewaysScrolling],
  ["hostile", namesStayText],
  ["templates", longNamesAreShortenedButFound],
  ["format2", lossesAndLimitsAreShown],
  ["empty", noCallsIsAPageToo],
  ["instant", callsThatTookNoTimeShowNoNonsense],
];

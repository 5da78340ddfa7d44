/* Opens a report in headless Chromium. A test fails if its page logs an error or asks for anything
 * but the report itself. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

async function visit(page, report, body) {
  const url = pathToFileURL(`${process.env.REPORTS}/${report}.html`).href;
  const problems = [];
  const listeners = Object.entries({
    console: (message) => problems.push(message.text()),
    pageerror: (error) => problems.push(error.stack),
    request: (request) => request.url() === url || problems.push(request.url()),
  });
  for (const [event, listener] of listeners) page.on(event, listener);
  try {
    await page.setViewportSize({ width: 1400, height: 900 });
    await page.emulateMedia({ colorScheme: "light" });
    await page.goto(url);
    await body(page);
  } finally {
    await page.evaluate(() => localStorage.clear());
    for (const [event, listener] of listeners) page.off(event, listener);
    assert.deepEqual(problems, []);
  }
}

/** Loads each [report, body] afresh, in one offline tab of a browser with a new profile. */
export function testPages(title, cases) {
  test(title, async (suite) => {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
    try {
      const page = await browser.newPage({ offline: true });
      await page.addInitScript(() => (history.scrollRestoration = "manual"));
      for (const [report, body] of cases) {
        await suite.test(body.name, () => visit(page, report, body));
      }
    } finally {
      await browser.close();
    }
  });
}

export function column(page, table, number = 1) {
  return page.locator(`table[aria-label="${table}"] td:nth-child(${number})`).allTextContents();
}

export function selected(page) {
  return page.textContent("#details h2");
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export function frame(page, name) {
  return page.getByRole("treeitem", { name }).first();
}

/** The percentage of the flame graph's width that a frame takes. */
export async function widthOf(page, name) {
  const { width } = await frame(page, name).boundingBox();
  return Math.round((100 * width) / (await frame(page, "all").boundingBox()).width);
}

/** Whether its middle is on screen, with nothing over it. */
export function isInSight(locator) {
  return locator.evaluate((target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    return target.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/* Runs the `cases` of the files that it is given, each a report's name and a function of the page.
 *
 * Each loads afresh, in one offline tab of one headless Chromium. A case fails if its page logs an
 * error or asks for anything but the report itself. CASES is a pattern that picks some by name. */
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

test("the page", async (suite) => {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
  try {
    const page = await browser.newPage({ offline: true });
    await page.addInitScript(() => (history.scrollRestoration = "manual"));
    for (const file of process.argv.slice(2)) {
      const { cases } = await import(pathToFileURL(file).href);
      for (const [report, body] of cases) {
        if (body.name.match(process.env.CASES ?? ""))
          await suite.test(body.name, () => visit(page, report, body));
      }
    }
  } finally {
    await browser.close();
  }
});

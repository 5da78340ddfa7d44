/* Sampled, traced and counted figures, the bars, and the timeline's frames, marks and close-ups. */
import assert from "node:assert/strict";
import {
  column,
  frame,
  isInSight,
  press,
  selected,
  showTime,
  timelineStatus,
  widthOf,
} from "./page.mjs";

const rows = (page) => page.locator("#hotspots tbody tr").allInnerTexts();
const headings = (page) => page.locator("#hotspots th").allTextContents();
const summary = async (page) => (await page.innerText("#summary")).replace(/\s+/g, " ");

async function runningTimeLeads(page) {
  assert.match(await summary(page), /Running 1.00 s Waiting 2.00 s In the profiler 40.0 ms/);
  assert.match(await page.innerText("#view-bar"), /Sampled running time/);
  assert.equal(await page.isVisible("#view-hint"), false);
  const [compute, qsort, sort, rare] = await rows(page);
  assert.match(compute, /^compute\tapp\t60.0%\t600 ms\t± 48.0 ms\t600 ms\t–\t3\t200 ms/);
  assert.match(qsort, /^qsort \[msvcrt.dll]\tmsvcrt.dll\t29.5%/);
  assert.match(sort, /^sort\tapp\t10.0%\t100 ms\t.*\t395 ms\t295 ms\t1\t/);
  assert.match(rare, /^rare\tapp\t~0.5%/);
  assert.equal(await widthOf(page, "compute"), 60);
  await frame(page, "sort").click();
  assert.match(await page.innerText("#details"), /In libraries beneath it\s+295 ms · 29.5%/);
  assert.deepEqual(await column(page, "Callees", 3), ["295 ms"]);
}

async function waitingAndTracedTimeAreViews(page) {
  await showTime(page, "Waiting");
  assert.match((await rows(page))[0], /^idle\tapp\t100.0%\t2.00 s\t.*\tSleep\t1$/);
  assert.equal(await selected(page), "idle");
  assert.equal(await widthOf(page, "Sleep"), 100);
  await showTime(page, "Traced");
  assert.deepEqual((await column(page, "Hotspots")).slice(0, 2), ["idle", "compute"]);
  assert.ok(!(await column(page, "Hotspots")).includes("qsort [msvcrt.dll]"));
}

async function withoutSamplesThereIsAHint(page) {
  assert.match(await page.innerText("#view-bar"), /^Traced time.*nxprof record/s);
  assert.equal(await page.isVisible("#views"), false);
}

async function countsStandBesideSamples(page) {
  assert.match((await rows(page))[0], /^tiny\tapp\t100.0%\t200 ms\t.*\t2,000\t100 µs$/);
  assert.deepEqual(await page.locator("#views button").allTextContents(), ["Running", "Waiting"]);
  assert.equal(await page.isVisible("#bars-section"), false);
  assert.match(await page.innerText("#timeline-section"), /Count mode times no call/);
}

async function countsAloneShowNoTime(page) {
  assert.deepEqual(await rows(page), ["tiny\tapp\t100.0%\t2,000", "main\tapp\t<0.1%\t1"]);
  assert.match(await summary(page), /Calls 2,001/);
  assert.doesNotMatch(await page.innerText("#details"), /NaN|undefined|null|\d [mµn]?s\b/);
}

async function samplesAloneShowNoCalls(page) {
  assert.ok(!(await headings(page)).includes("Calls"));
  assert.equal(await selected(page), "work");
  assert.doesNotMatch(await page.innerText("body"), /NaN|Infinity|undefined|null/);
}

async function aFewTimedCallsDoNotPassForAll(page) {
  assert.equal(await page.locator("#summary .good").count(), 0);
  assert.equal((await headings(page))[3], "Untimed");
  const [main, hot] = await rows(page);
  assert.match(main, /^main\tapp\t≤ 99.7%/);
  assert.match(hot, /^hot\tapp\tunknown\t5,000\t≥ 3.00 ms\t≥ 3.00 ms\t5,003\t–\t–\t–/);
  await page.fill("#search", "hot");
  await press(page, "Enter");
  assert.match(await page.innerText("#search-result"), /an unknown share/);
  assert.match(await page.innerText("#details"), /Only 3 calls of it were timed/);
  assert.doesNotMatch(await page.innerText("#details"), /Median|Longest/);
  assert.match(await page.innerText("#bars-note"), /Not drawn: 5,000 untimed calls/);
}

async function theHottestLineIsInSight(page) {
  await page.click("#source-link");
  const hottest = page.locator("#source .hottest").first();
  assert.match(await hottest.innerText(), /^60.0%\t120 ms\t.*sink = stir.*\/\* third/);
  assert.ok(await isInSight(hottest));
  assert.match(await page.innerText("#source"), /inlined code.*loops\.c:\d+/s);
}

async function clickBar(page, index) {
  await page.locator("#bars canvas").click({ position: { x: 24 * index + 12, y: 100 } });
}

async function aBarLeadsToItsCall(page) {
  assert.equal(await page.textContent("#bars-heading"), "Calls of lex");
  assert.match(await page.textContent("#bars-status"), /^call 2 · 250 ms/);
  await clickBar(page, 2);
  assert.match(await timelineStatus(page), /lex · 100 ms from 900 ms/);
  await page.focus("#bars");
  await press(page, "Home", "Enter");
  assert.match(await timelineStatus(page), /lex · 150 ms from 160 ms/);
}

async function framesMarksAndZonesAreOnTheTimeline(page) {
  assert.equal(await page.textContent("#bars-heading"), "Frames");
  await clickBar(page, 2);
  assert.match(await timelineStatus(page), /frame 4 · 60.0 ms from 48.0 ms/);
  await press(page, "ArrowDown");
  assert.match(await timelineStatus(page), /<b>reload · a mark at 50.000 ms/);
  await press(page, "ArrowDown", "ArrowDown");
  assert.match(await timelineStatus(page), /physics \(a zone\) · 58.0 ms/);
  assert.equal(await page.textContent("#bars-heading"), "Calls of physics");
}

async function aZoomReachesTheCloseUp(page) {
  await page.locator("#slowest tr", { hasText: "step" }).first().click();
  assert.equal(await page.textContent("#timeline-closer"), "");
  await press(page, "ArrowDown");
  assert.match(await timelineStatus(page), /leaf · 2.00 µs from/);
  await press(page, "Escape", "Escape", ..."+".repeat(9));
  assert.match(await page.textContent("#timeline-closer"), /--from [\d.]+ms --to [\d.]+ms$/);
}

export const cases = [
  ["sampled", runningTimeLeads],
  ["sampled", waitingAndTracedTimeAreViews],
  ["small", withoutSamplesThereIsAHint],
  ["counted", countsStandBesideSamples],
  ["counts", countsAloneShowNoTime],
  ["alone", samplesAloneShowNoCalls],
  ["auto", aFewTimedCallsDoNotPassForAll],
  ["lines", theHottestLineIsInSight],
  ["small", aBarLeadsToItsCall],
  ["game", framesMarksAndZonesAreOnTheTimeline],
  ["spike", aZoomReachesTheCloseUp],
];

/* The page of programs/shop.cpp: the figures of the heap, and its size over time. */
import assert from "node:assert/strict";
import { frame, press, selected, showTime, widthOf } from "../html_report/browser/page.mjs";

async function eachFigureHasItsGraphAndSource(page) {
  await showTime(page, "Allocations");
  await page.locator("#hotspots tbody tr").first().click();
  assert.equal(await selected(page), "label");
  assert.match(await page.innerText("#hotspots tbody tr"), /\t20,019\t1.91 MiB\t20,019\t/);
  assert.doesNotMatch(await page.innerText("#hotspots tbody"), /discard/);
  assert.equal(await frame(page, "discard").count(), 0);
  assert.match(await page.innerText("#source .hottest"), /^20,019\t1.91 MiB\t.*labels/);
  assert.match(await page.innerText('table[aria-label="Callers"]'), /order\s+20,019/);
  assert.ok((await widthOf(page, "label")) >= 99);
  await showTime(page, "Leaked");
  await frame(page, "remember").click();
  assert.match(await page.innerText("#flame-status"), /remember · 4.88 KiB/);
  assert.match(await page.innerText("#source .hottest"), /leaks/);
}

async function theHeapFollowsTheTimeline(page) {
  const picture = () => page.locator("#heap-canvas").evaluate((canvas) => canvas.toDataURL());
  const whole = await picture();
  assert.match(await page.getAttribute("#heap-canvas", "aria-label"), /Heap, up to [\d.]+ KiB/);
  await page.locator("#heap-canvas").hover();
  assert.match(await page.innerText("#tooltip"), /KiB in the heap/);
  await page.focus("#timeline");
  await press(page, "+", "+");
  assert.notEqual(await picture(), whole);
}

export const cases = [
  ["shop", eachFigureHasItsGraphAndSource],
  ["shop", theHeapFollowsTheTimeline],
];

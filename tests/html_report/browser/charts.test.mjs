/* The flame graph and the timeline, by pointer and by keyboard. samples.py has the figures. */
import assert from "node:assert/strict";
import { column, frame, press, selected, timelineStatus, widthOf } from "./page.mjs";

/** The page position of a moment in the small report's first lane, before any zoom. */
async function timelinePoint(page, ms, depth) {
  await page.locator("#timeline").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("#timeline canvas").boundingBox();
  return [x + (width * ms) / 1000, y + 52 + 17 * depth];
}

function timelineColour(page, [pageX, pageY]) {
  return page.locator("#timeline canvas").evaluate(
    (canvas, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(canvas, left - x, top - y);
      return String(copy.getImageData(0, 0, 1, 1).data);
    },
    [pageX, pageY],
  );
}

async function clickZoomsTheFlameGraph(page) {
  assert.deepEqual([await widthOf(page, "parse"), await widthOf(page, "load")], [40, 33]);
  await frame(page, "parse").click();
  assert.deepEqual([await widthOf(page, "parse"), await widthOf(page, "lex")], [100, 67]);
  assert.equal(await frame(page, "load").count(), 0);
  assert.equal(await selected(page), "parse");
  await page.click("#flame-reset");
  assert.equal(await widthOf(page, "parse"), 40);
}

async function keysMoveThroughTheFlameGraph(page) {
  await page.focus("#flame");
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.match(await page.textContent("#flame-status"), /^draw · 300 ms \(20.0%\) · self 200 ms/);
  assert.equal(await widthOf(page, "draw"), 100);
  await press(page, "Backspace");
  assert.equal(await widthOf(page, "draw"), 30);
  await press(page, "Escape");
  assert.equal(await widthOf(page, "draw"), 20);
}

async function hoverDescribes(page) {
  await frame(page, "read").hover();
  assert.match(await page.innerText("#tooltip"), /read\s+450 ms \(30.0%\)/);
  await page.mouse.move(...(await timelinePoint(page, 950, 2)));
  assert.match(
    await page.innerText("#tooltip"),
    /lex\s+100 ms from 900 ms\s+ended by an exception or longjmp/,
  );
}

async function searchLightsUpBothCharts(page) {
  const colours = async () => [
    await timelineColour(page, await timelinePoint(page, 600, 1)),
    await timelineColour(page, await timelinePoint(page, 850, 1)),
  ];
  const [parseBefore, drawBefore] = await colours();
  assert.equal(parseBefore, drawBefore);
  await page.fill("#search", "PARS");
  assert.deepEqual(await page.locator(".frame.match").allTextContents(), ["parse"]);
  assert.equal(new Set([parseBefore, ...(await colours())]).size, 3);
}

async function pointerZoomsAndPansTheTimeline(page) {
  const [x, y] = await timelinePoint(page, 400, 2);
  await page.mouse.click(x, y);
  assert.match(await timelineStatus(page), /^285 ms to 585 ms · lex · 250 ms from 310 ms/);
  await page.mouse.down();
  await page.mouse.move(0, y);
  await page.mouse.up();
  assert.match(await timelineStatus(page), /^4\d\d ms to 7\d\d ms/);
  await page.click("#timeline-reset");
  await page.mouse.move(...(await timelinePoint(page, 500, 0)));
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await page.locator("#timeline-status", { hasText: /^250 ms to 750 ms/ }).waitFor();
}

async function keysMoveThroughTheTimeline(page) {
  await page.focus("#timeline");
  await press(page, "+", "d");
  assert.equal(await timelineStatus(page), "350 ms to 850 ms");
  await press(page, "Escape", "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.match(await timelineStatus(page), /^640 ms to 1.000 s · draw · 300 ms from 700 ms/);
  await press(page, "ArrowDown", "ArrowDown");
  assert.match(await timelineStatus(page), /load · 500 ms .* thread 1002 loader$/);
}

async function aSlowCallLeadsToTheTimeline(page) {
  assert.deepEqual((await column(page, "Slowest calls", 2)).slice(0, 3), [
    "290 ms",
    "50.0 ms",
    "50.0 ms",
  ]);
  await page.locator("#slowest tr", { hasText: "leaf" }).first().click();
  assert.match(await timelineStatus(page), /^115.0 ms to 175.0 ms · leaf · 50.0 ms/);
  assert.match(await page.textContent("#timeline-note"), /Calls shorter than/);
}

async function theLastOfManyLanesIsReachable(page) {
  await page.locator("#slowest tbody tr").first().click();
  assert.match(await timelineStatus(page), /work · 600 ms .* thread 1600$/);
  assert.ok((await page.locator("#timeline").evaluate((chart) => chart.scrollTop)) > 10_000);
}

async function theBottomOfDeepRecursionIsReachable(page) {
  await frame(page, "bottom").click();
  assert.equal(await selected(page), "bottom");
}

export const cases = [
  ["small", clickZoomsTheFlameGraph],
  ["small", keysMoveThroughTheFlameGraph],
  ["small", hoverDescribes],
  ["small", searchLightsUpBothCharts],
  ["small", pointerZoomsAndPansTheTimeline],
  ["small", keysMoveThroughTheTimeline],
  ["busy", aSlowCallLeadsToTheTimeline],
  ["crowd", theLastOfManyLanesIsReachable],
  ["deep", theBottomOfDeepRecursionIsReachable],
];

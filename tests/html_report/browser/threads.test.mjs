/* Threads' states, the arrows from wakers, and the critical path. */
import assert from "node:assert/strict";
import { press, selected, timelineStatus } from "./page.mjs";

/** A picture of the timeline, and where it is on screen. */
async function chartOf(page) {
  const canvas = page.locator("#timeline-canvas");
  await canvas.scrollIntoViewIfNeeded();
  return { picture: await canvas.evaluate((c) => c.toDataURL()), ...(await canvas.boundingBox()) };
}

async function aKeyFollowsAWaitToItsWakerAndBack(page) {
  await page.focus("#timeline");
  await press(page, "ArrowRight", "ArrowRight");
  const wait = /waits for a lock that thread saver held in save_game · in update · 110 ms/;
  assert.match(await timelineStatus(page), wait);
  await press(page, "w");
  assert.match(await timelineStatus(page), /thread 1002 saver$/);
  assert.equal(await selected(page), "save_game");
  await press(page, "b");
  assert.match(await timelineStatus(page), wait);
}

async function aClickFollowsAnArrow(page) {
  const { x, y, width } = await chartOf(page);
  await page.mouse.move(x + (width * 162) / 211, y + 70);
  assert.match(await page.textContent("#tooltip"), /where this arrow starts/);
  await page.mouse.click(x + (width * 162) / 211, y + 70);
  assert.match(await timelineStatus(page), /thread 1002 saver$/);
}

async function thePathIsLitByButtonAndByKey(page) {
  const { picture } = await chartOf(page);
  await page.getByRole("button", { name: "Critical path", pressed: false }).click();
  assert.notEqual((await chartOf(page)).picture, picture);
  await page.focus("#timeline");
  await press(page, "p");
  assert.equal((await chartOf(page)).picture, picture);
}

async function samplesAloneHaveStatesAndProcedures(page) {
  await page.focus("#timeline");
  await press(page, "ArrowRight");
  assert.match(await timelineStatus(page), /running in work · 200 ms/);
  await press(page, "ArrowDown");
  assert.match(await timelineStatus(page), /work · sampled, for about 200 ms/);
  assert.equal(await page.isVisible("#bars-section"), false);
}

export const cases = [
  ["stalled", aKeyFollowsAWaitToItsWakerAndBack],
  ["stalled", aClickFollowsAnArrow],
  ["stalled", thePathIsLitByButtonAndByKey],
  ["alone", samplesAloneHaveStatesAndProcedures],
];

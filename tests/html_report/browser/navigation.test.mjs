/* Keys and jumps keep the reader's place, at any width. samples.py has the figures. */
import assert from "node:assert/strict";
import {
  column,
  find,
  frame,
  isInSight,
  press,
  selected,
  showTime,
  timelineStatus,
  widthOf,
} from "./page.mjs";

const barStatus = (page) => page.textContent("#bars-status");

async function onlyThePanelScrollsAndEscReturns(page) {
  await page.setViewportSize({ width: 800, height: 500 });
  const row = page.locator("#hotspots tr", { hasText: "main" });
  await row.click();
  const top = await page.evaluate(() => scrollY);
  for (const key of ["c", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp"]) {
    await press(page, key);
    assert.equal(await page.evaluate(() => scrollY), top);
    assert.ok(await isInSight(page.locator("#details :focus")));
    assert.ok(await isInSight(page.locator("#details h2")));
  }
  await press(page, "Escape");
  assert.match(await page.innerText(":focus"), /^main\t/);
}

async function theHeaderCoversNothing(page) {
  await page.fill("#search", "e");
  for (const width of [1001, 1100, 1280, 1460]) {
    await page.setViewportSize({ width, height: 600 });
    await page.evaluate(async () => {
      scrollTo(0, 400);
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    });
    const [header, panel] = await Promise.all(
      ["header", "aside"].map((tag) => page.locator(tag).boundingBox()),
    );
    assert.ok(header.y + header.height <= panel.y, `at ${width}`);
    const result = page.locator("#search-result");
    assert.ok(
      await result.evaluate((box) => box.clientWidth > 200 && box.scrollWidth <= box.clientWidth),
    );
  }
}

async function theFlameCursorGoesToTheMatch(page) {
  await find(page, "level39");
  assert.match(await page.textContent("#flame-status"), /^level39 /);
  await page.focus("#flame");
  await press(page, "ArrowUp", "Enter");
  assert.equal(await selected(page), "level38");
  await find(page, "left");
  await page.focus("#flame");
  assert.match(await page.textContent("#flame-status"), /^left /);
}

async function downStaysInTheSlowFrame(page) {
  await page.focus("#bars");
  await press(page, "Enter");
  const [range] = (await timelineStatus(page)).split(" · ");
  for (const name of ["main", "simulate", "update", "reload", "blocked in saver", "saver"]) {
    await press(page, "ArrowDown");
    assert.ok(
      (await timelineStatus(page)).startsWith(`${range} · ${name}`),
      await timelineStatus(page),
    );
  }
}

async function aJumpShowsTheCalleesAndTheOtherThreads(page) {
  await page.locator("#slowest tr", { hasText: /update.*99.0 ms/ }).click();
  assert.ok(await isInSight(page.locator("#timeline-status")));
  const { x, y, width, height } = await page.locator("#timeline").boundingBox();
  const seen = [];
  for (let down = 25; down < height; down += 17) {
    await page.mouse.move(x + width / 2, y + down);
    seen.push(await page.evaluate(() => document.querySelector("#tooltip p")?.textContent));
  }
  for (const name of ["update", "level0", "level9", "save"]) assert.ok(seen.includes(name), name);
  await press(page, "Escape");
  assert.ok(await page.locator("#timeline").evaluate((chart) => chart.scrollHeight > 45 * 17));
}

async function theTooltipFollowsAZoom(page) {
  await page.locator("#timeline").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("#timeline canvas").boundingBox();
  /* Just past the end of a call of lex, which is within reach only until the zoom. */
  await page.mouse.move(x + width * 0.56 + 1.5, y + 52 + 2 * 17);
  assert.match(await page.innerText("#tooltip"), /^lex/);
  await page.keyboard.down("Control");
  for (let turns = 0; turns < 4; turns++) await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await page.locator("#timeline-status", { hasText: /^52\d/ }).waitFor();
  assert.equal(await page.isVisible("#tooltip"), false);
}

async function aSpikeIsOneClickOrOneKeyAway(page) {
  const bars = page.locator("#bars canvas");
  const pitch = (await bars.boundingBox()).width / 199;
  await bars.click({ position: { x: 123 * pitch + 3, y: 60 } });
  assert.match(await barStatus(page), /^frame 124 /);
  await page.focus("#bars");
  await press(page, "p");
  assert.match(await barStatus(page), /^frame 41 /);
  await press(page, "n");
  assert.match(await barStatus(page), /^frame 124 /);
}

async function theSearchFindsMarksAndOtherViews(page) {
  await find(page, "checkp");
  assert.equal(await page.innerText("#search-result"), "1 mark");
  assert.match(await timelineStatus(page), /checkpoint · a mark/);
  await showTime(page, "Waiting");
  await page.fill("#search", "reload");
  assert.equal(await page.innerText("#search-result"), "1 procedure in Running");
  assert.deepEqual(await column(page, "Slowest calls"), ["reload"]);
  await page.click("#search-result button");
  assert.equal(await page.textContent("#views [aria-pressed=true]"), "Running");
  assert.equal(await selected(page), "reload");
}

async function anotherViewLosesNothing(page) {
  await frame(page, "tiny").click();
  await page.locator("#hotspots").getByRole("button", { name: "Procedure" }).click();
  await page.locator("#hotspots tr", { hasText: "main" }).click();
  await showTime(page, "Waiting");
  assert.doesNotMatch(await page.innerText("body"), /not listed/);
  await showTime(page, "Running");
  assert.equal(await selected(page), "main");
  assert.equal(await page.textContent("#hotspots [aria-sort]"), "Procedure");
  assert.ok(await page.isEnabled("#flame-reset"));
}

async function aViewThatLacksTheSelectionGivesItBack(page) {
  await frame(page, "reload").click();
  await showTime(page, "Waiting");
  assert.equal(await selected(page), "saver");
  await showTime(page, "Running");
  assert.equal(await selected(page), "reload");
  assert.equal(await widthOf(page, "reload"), 100);
}

export const cases = [
  ["level", onlyThePanelScrollsAndEscReturns],
  ["level", theHeaderCoversNothing],
  ["ladder", theFlameCursorGoesToTheMatch],
  ["level", downStaysInTheSlowFrame],
  ["level", aJumpShowsTheCalleesAndTheOtherThreads],
  ["small", theTooltipFollowsAZoom],
  ["level", aSpikeIsOneClickOrOneKeyAway],
  ["level", theSearchFindsMarksAndOtherViews],
  ["counted", anotherViewLosesNothing],
  ["level", aViewThatLacksTheSelectionGivesItBack],
];

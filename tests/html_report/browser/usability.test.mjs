/* Narrow windows, long names, small procedures and quick fingers. samples.py has the figures. */
import assert from "node:assert/strict";
import { column, frame, isInSight, press, selected, widthOf } from "./page.mjs";

const NARROW = { width: 800, height: 600 };
const row = (page, name) => page.locator("#hotspots tr", { hasText: name }).first();
const focused = (page) => page.locator(":focus");

async function namesStayWhileTabMovesThroughTheTable(page) {
  await page.setViewportSize({ width: 700, height: 900 });
  const headings = page.locator("#hotspots th button");
  await headings.first().focus();
  for (const key of ["Tab", "Shift+Tab"]) {
    for (let left = (await headings.count()) - 1; left > 0; left--) {
      await press(page, key);
      assert.ok(await isInSight(focused(page)));
      assert.ok(await isInSight(page.locator("#hotspots td .dot").first()));
    }
    const scrolled = await page.locator("#hotspots .table").evaluate((table) => table.scrollLeft);
    assert.equal(scrolled > 0, key === "Tab");
  }
}

async function callersComeIntoViewInANarrowWindow(page) {
  await page.setViewportSize(NARROW);
  for (const [name, first] of Object.entries({ lex: "parse", main: "parse" })) {
    await row(page, name).click();
    await press(page, "c");
    assert.match(await focused(page).innerText(), new RegExp(`^${first}`));
    assert.ok(await isInSight(focused(page)));
  }
}

async function cWorksAtOnceAndInCapitals(page) {
  await press(page, "C");
  assert.match(await focused(page).innerText(), /^parse\t2/);
  await page.focus("#hotspots tbody tr");
  await press(page, "ArrowDown", "c");
  assert.equal(await selected(page), "read");
  assert.match(await focused(page).innerText(), /^load\t1/);
  await press(page, "/", "c");
  assert.equal(await page.inputValue("#search"), "c");
}

async function everyShownNameIsFoundFirst(page) {
  const names = await column(page, "Hotspots");
  assert.equal(names.length, 6);
  for (const name of names) {
    await page.fill("#search", name);
    assert.equal((await column(page, "Hotspots"))[0], name);
    await press(page, "Enter");
    assert.match(await page.innerText("#hotspots [aria-current=true]"), new RegExp(`^${name}\t`));
  }
  await page.fill("#search", "game::world<…>::step(");
  assert.deepEqual(await column(page, "Hotspots"), ["game::world::step"]);
}

async function namesSortAsTheyAreShown(page) {
  await page.locator("#hotspots").getByRole("button", { name: "Procedure" }).click();
  const names = await column(page, "Hotspots");
  assert.deepEqual(names, [...names].sort(new Intl.Collator("en").compare));
}

async function aLongNameIsFolded(page) {
  await row(page, "zip::each").click();
  assert.equal(await selected(page), "zip::each");
  assert.ok(await isInSight(page.locator("#details h3").last()));
  assert.equal(await page.isVisible("#details details code"), false);
  await page.click("#details summary");
  assert.match(await page.innerText("#details details code"), /^auto zip::each<std::pair/);
}

async function aSmallProcedureLeadsToItsFrames(page) {
  await page.fill("#search", "speck");
  await press(page, "Enter");
  assert.equal(await page.innerText("#flame-why"), "The 2 frames of speck are too small to see.");
  await page.click("#flame-find");
  assert.equal(await widthOf(page, "speck"), 100);
  assert.equal(await page.isVisible("#flame-hidden"), false);
  await page.fill("#search", "left");
  await press(page, "Enter");
  assert.equal(await page.innerText("#flame-why"), "The 1 frame of left is outside this zoom.");
}

async function aZoomShowsTheCallees(page) {
  await frame(page, "level22").click();
  assert.ok(await isInSight(frame(page, "level22")));
  assert.ok(await isInSight(frame(page, "level39")));
}

async function aDoubleClickIsOneAction(page) {
  await frame(page, "level20").dblclick();
  assert.equal(await selected(page), "level20");
  await page.locator("#details tr", { hasText: "level19" }).dblclick();
  assert.equal(await selected(page), "level19");
}

async function oddTotalsAreExplained(page) {
  const explained = async (name) => {
    await page.fill("#search", name);
    await press(page, "Enter");
    return (await page.locator("#details .explanation").allTextContents()).join(" ");
  };
  assert.match(await explained("ping"), /^It is recursive/);
  assert.match(await explained("job"), /^It ran on 2 threads/);
  assert.equal(await explained("left"), "");
}

async function theThemeIsKept(page) {
  await page.click("#theme");
  await page.reload();
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");
}

export const cases = [
  ["small", namesStayWhileTabMovesThroughTheTable],
  ["small", callersComeIntoViewInANarrowWindow],
  ["small", cWorksAtOnceAndInCapitals],
  ["overloads", everyShownNameIsFoundFirst],
  ["overloads", namesSortAsTheyAreShown],
  ["overloads", aLongNameIsFolded],
  ["ladder", aSmallProcedureLeadsToItsFrames],
  ["ladder", aZoomShowsTheCallees],
  ["ladder", aDoubleClickIsOneAction],
  ["ladder", oddTotalsAreExplained],
  ["small", theThemeIsKept],
];

/* What the cases share to read a page and to drive it. */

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

export function showTime(page, name) {
  return page.locator("#views").getByRole("button", { name }).click();
}

export function timelineStatus(page) {
  return page.textContent("#timeline-status");
}

/** Selects it through the search, and leaves the search as it is. */
export async function find(page, name) {
  await page.fill("#search", name);
  await press(page, "Enter");
}

// A person at the dashboard.

import assert from "node:assert/strict";
import { after } from "node:test";

import axe from "axe-core";

import { launchBrowser } from "../support/browser.mjs";
import { Dashboard } from "../support/dashboard.mjs";
import { scenario } from "../support/scenario.mjs";

const browser = await launchBrowser();
after(() => browser.close());

/** `prepare` fills the box. The page must log no error, and ask nothing of another server. */
export function inPage(name, prepare, body) {
  scenario(name, async (box) => {
    const prepared = await prepare(box);
    const dashboard = await Dashboard.start(box);
    const page = await browser.newPage({ reducedMotion: "reduce" });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (it) => /status of 400|ERR_CONNECTION/.test(it.text()) || faults.push(it.text()));
    page.on("request", (request) => request.url().startsWith(dashboard.url) || faults.push(request.url()));
    try {
      await page.goto(`${dashboard.url}#memories`);
      await body({ box, page, dashboard, prepared, user: new User(page) });
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

class User {
  constructor(page) {
    this.page = page;
  }

  sees(words) {
    return this.page.getByText(words).first().waitFor();
  }

  /** In the topmost dialog, or else in the list entry that holds `words`. */
  async presses(name, words) {
    const place = words ? this.page.locator("main li", { hasText: words }) : this.page.locator("main, dialog").last();
    await place.getByRole("button", { name, exact: true }).click();
  }

  async opens(words) {
    await this.page.locator("main .opener", { hasText: words }).first().click();
    await this.page.getByRole("dialog", { name: "Memory", exact: true }).waitFor();
  }

  /** Waits for the view's own content. */
  async visits(name) {
    await this.page.getByRole("link", { name }).click();
    await this.page.locator("nav [aria-current]", { hasText: name }).waitFor();
    await this.page.locator("main :is(.card, .empty)").first().waitFor();
  }

  async findsNoBarrier(place) {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate("axe.run({ preload: false })");
    const found = violations.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`));
    assert.deepEqual(found, [], place);
    const overflow =
      "[document.documentElement, ...document.querySelectorAll('dialog')].some((it) => it.scrollWidth > it.clientWidth)";
    assert.equal(await this.page.evaluate(overflow), false, `${place} scrolls sideways`);
  }
}

export const texts = (box, ...flags) => box.memories(...flags).map((memory) => memory.text);

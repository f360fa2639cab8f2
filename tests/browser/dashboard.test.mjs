// The dashboard's page, used as a person uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";

import { inPage, texts } from "./user.mjs";

const VIEWS = ["Overview", "Memories", "Inbox", "Rules", "Sessions", "Try", "Health"];
const MARKUP = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;

/** A store with something for every view. `extra` is added to each text. */
function work(box, extra = "") {
  const rule = box.remember("Use pnpm, never npm", "--kind", "rule", "--reason", `one lockfile ${extra}`);
  const verdict = { kind: "correction", task: `Write the invoice reminder ${extra}`, verdict: "edit" };
  const corrected = `Hi Sam, your invoice is due ${extra}`;
  box.load([
    { ...verdict, text: corrected, corrected_text: corrected, draft: `Dear Sir, your invoice is due ${extra}` },
  ]);
  box.remember(
    `The invoice export times out unless it is streamed ${extra}`,
    "--kind",
    "lesson",
    "--file",
    `a${extra}`,
  );
  box.write(".sayonce/deploys.md", `Deploys happen on Tuesdays ${extra}\n`);
  for (const command of ["npm install", "pnpm install", "pnpm add zod"]) {
    const session = box.session();
    session.start();
    session.prompt(`Tidy up the dependencies ${extra}`);
    session.ran(command);
    session.stop();
  }
  const session = box.session();
  session.prompt("Why does the invoice export time out?");
  session.stop();
  session.prompt("No, don't use moment here. Use date-fns instead.");
  return rule;
}

inPage(
  "a memory is added, edited, pinned, replaced, shared, forgotten, restored and erased",
  () => {},
  async ({ box, page, user }) => {
    await user.sees("Tell your agent once");
    await user.presses("New memory");
    await page.getByLabel("Words").fill("<private>hidden</private>");
    await user.presses("Remember");
    await user.sees("is all inside <private>");
    await page.getByLabel("Words").fill("Refunds take five days");
    await page.getByRole("dialog").getByLabel("Kind").selectOption("decision");
    await user.presses("Remember");
    await user.opens("Refunds take five days");
    const [{ id, kind }] = box.memories();
    assert.equal(kind, "decision");

    await user.presses("Edit");
    box.run("edit", id, "--reason", "set meanwhile");
    await page.getByLabel("Words").fill("Refunds take six days");
    await user.presses("Save");
    await page.getByRole("heading", { name: "Refunds take six days" }).waitFor();
    await user.presses("Pin");
    await user.sees("Pinned:");
    assert.deepEqual(
      box.memories().map((it) => [it.id, it.pinned, it.reason]),
      [[id, true, "set meanwhile"]],
    );

    await user.presses("Replace");
    await page.getByLabel("Words").fill("Refunds go through zebrapay");
    await user.presses("Save");
    await user.sees("Replaced by");
    await user.presses("Close");
    assert.deepEqual(texts(box), ["Refunds go through zebrapay"]);

    await user.presses("Forget", "zebrapay");
    await user.sees("Forgotten.");
    assert.deepEqual(texts(box), []);
    await page.getByRole("button", { name: "Undo" }).click();
    await user.opens("zebrapay");
    await user.presses("Share");
    await user.sees("Commit it");
    assert.match(box.git("status", "--short", "-uall"), /\.sayonce\/refunds-go-through-zebrapay/);

    await user.presses("Erase…");
    await user.presses("Erase");
    await user.sees("Erased.");
    assert.deepEqual(box.filesHolding("zebrapay"), []);
    await page.getByRole("button", { name: "Forgotten" }).click();
    await user.presses("Restore", "six days");
    await user.sees("Restored.");
    assert.deepEqual(texts(box), ["Refunds take six days"]);
  },
);

inPage(
  "search, paging and the project switcher work by keyboard",
  (box) => {
    box.load(
      Array.from({ length: 40 }, (_, at) => ({
        text: `Shelf ${at} holds bolts`,
        time: `2026-01-01T00:${10 + at}:00Z`,
      })),
    );
    box.remember("Invoices are rounded per line", "--kind", "decision");
    box.remember("Posts are written in Markdown", { cwd: box.newProject("blog") });
  },
  async ({ page, user }) => {
    const focused = () => page.locator(":focus").innerText();
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    await user.sees("Shelf 0 holds");
    assert.equal(await page.locator(".row").count(), 41);
    assert.equal(await focused(), "Shelf 10 holds bolts");

    await page.keyboard.press("/");
    await page.keyboard.type("invoi");
    await page.locator(".row:only-child .rank").waitFor();
    assert.match(await page.locator(".row").innerText(), /Invoices are rounded.*\+0\.\d\d/s);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await user.sees("History");
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.equal(await focused(), "Invoices are rounded per line");
    await page.getByRole("button", { name: /^Fact/ }).press("Space");
    await user.sees("No memory matches");

    await page.getByLabel("Project", { exact: true }).selectOption({ label: "blog" });
    await user.sees("Posts are written");
    await page.reload();
    await user.sees("Posts are written");
    await page.keyboard.press("n");
    await page.keyboard.type("Drafts live in a branch");
    await page.keyboard.press("Control+Enter");
    await page.locator(".row", { hasText: "Drafts live" }).waitFor();
    assert.equal(await page.locator(".row").count(), 2);
  },
);

inPage(
  "each answer in the inbox settles its question",
  (box) => {
    const id = box.remember("Backups run nightly");
    const elsewhere = join(box.home, "elsewhere");
    fs.cpSync(box.store, elsewhere, { recursive: true });
    box.run("edit", id, "--text", "Backups run hourly");
    box.run("edit", id, "--text", "Backups run weekly", "--home", elsewhere);
    fs.cpSync(elsewhere, box.store, { recursive: true, force: false });
    box.remember("The staging port is 8080");
    box.remember("The staging port is 9090");
    const file = box.write("tax.ts", "export const rate = 20;");
    box.remember("VAT is a whole percentage", "--file", "tax.ts");
    fs.rmSync(file);
    box.load(["a", "b"].map((id) => ({ id, text: "Logs are kept for a week" })));
    box.write(".sayonce/deploys.md", "---\nreason: support is in\n---\nDeploys happen on Tuesdays\n");
    const session = box.session();
    session.prompt("Format the delivery dates");
    session.prompt("No, don't use moment here. Use date-fns instead.");
    return box.json("show", id).conflicts[0].text;
  },
  async ({ box, page, user, prepared: otherEdit }) => {
    await user.visits("Inbox");
    await page.getByRole("link", { name: "Inbox 6" }).waitFor();
    await user.sees("support is in");
    for (const [answer, words] of [
      ["Trust", "Tuesdays"],
      ["Keep the other", "Backups"],
      ["Keep the newer", "9090"],
      ["Still true", "VAT"],
      ["Merge", "Logs"],
      ["Make it a rule", "date-fns"],
    ]) {
      await user.presses(answer, words);
      await page.locator("main li", { hasText: words }).waitFor({ state: "detached" });
    }
    await user.sees("Nothing needs a decision");
    const facts = ["Deploys happen on Tuesdays", "Logs are kept for a week", "The staging port is 9090"];
    assert.deepEqual(texts(box, "--kind", "fact").sort(), [otherEdit, ...facts, "VAT is a whole percentage"]);
    assert.match(texts(box, "--kind", "rule")[0], /date-fns/);
  },
);

inPage(
  "rules, sessions, the prompt box and health tell what happened",
  work,
  async ({ box, page, user, dashboard }) => {
    await page.locator(".diff").waitFor();
    assert.deepEqual(await page.locator("del, ins").allInnerTexts(), ["Dear Sir", "Hi Sam"]);

    await user.visits("Rules");
    await page.getByRole("img", { name: "followed 2, violated 1" }).first().waitFor();
    await user.sees("Useful");
    await page.getByText("Evidence").click();
    await user.sees("npm install");
    await user.presses("Off");
    await user.sees("only scores");
    assert.equal(box.session().propose("npm install").decision, "");
    await user.presses("Block");
    await user.sees("Always stops npm");
    assert.equal(box.session().propose("npm install").decision, "deny");

    await user.visits("Sessions");
    const timeline = await page.locator(".session", { hasText: "Why does the invoice" }).textContent();
    assert.match(timeline, /\d+ bytes injected.*time out\?.*Injected.*streamed.*\d+ B.*moment.*Learned/s);

    await user.visits("Try");
    await page.getByLabel("Prompt").fill("the invoice export times out again");
    await page.getByRole("heading", { name: "Injected", exact: true }).waitFor();
    assert.equal(
      await page.locator("pre").textContent(),
      box.json("preview", "the invoice export times out again").context,
    );

    fs.appendFileSync(
      box.files().find((file) => /log.*\.jsonl$/.test(file)),
      "not a record\n",
    );
    await user.visits("Health");
    await user.presses("Rebuild indexes and clear faults");
    await user.sees("set aside");

    dashboard.child.kill();
    await page.getByRole("link", { name: "Memories" }).click();
    await user.sees("The dashboard has stopped");
  },
);

inPage(
  "every view is accessible and shows markup as text: light, and dark on a phone",
  (box) => work(box, MARKUP),
  async ({ page, user }) => {
    for (const [colorScheme, width] of [
      ["light", 1200],
      ["dark", 340],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      for (const view of VIEWS) {
        await user.visits(view);
        await user.findsNoBarrier(`${view}, ${colorScheme}`);
        assert.equal(await page.locator("main :is(img, script)").count(), 0);
        if (!["Overview", "Rules", "Health"].includes(view))
          assert.ok((await page.locator("main").textContent()).includes(MARKUP), view);
      }
      await user.visits("Rules");
      await user.opens("pnpm");
      await user.findsNoBarrier(`details, ${colorScheme}`);
      await user.presses("Edit");
      await user.findsNoBarrier(`editor, ${colorScheme}`);
      await user.presses("Cancel");
      await user.presses("Close");
    }
    assert.equal(await page.title(), "Rules · sayonce");
  },
);

inPage(
  "an empty store teaches what each view is for",
  () => {},
  async ({ box, page, user }) => {
    for (const view of VIEWS.slice(0, -1)) {
      await user.visits(view);
      assert.ok((await page.locator(".empty > p").innerText()).length > 40, view);
      await user.findsNoBarrier(view);
    }
    assert.deepEqual(box.files(), []);
  },
);

inPage(
  "a dead rule is marked and revived, and duplicates are merged at once",
  (box) => {
    box.load(["a", "b", "c"].map((id) => ({ id, text: "Logs are kept for a week" })));
    const id = box.remember("Use pnpm, never npm", "--kind", "rule", "--guard", "off");
    for (let times = 0; times < 5; times++) {
      const session = box.session();
      session.start();
      session.ran("npm install");
      session.stop();
    }
    return id;
  },
  async ({ box, page, user, prepared: id }) => {
    await user.visits("Rules");
    await page.getByText("Dead", { exact: true }).waitFor();
    await user.presses("Revive");
    await user.sees("not shown yet");
    assert.equal(box.json("show", id).usage.status, "new");

    await user.visits("Inbox");
    await page.getByRole("button", { name: /^Merge these \d+ duplicates/ }).click();
    await user.sees("Nothing needs a decision");
    assert.deepEqual(texts(box, "--kind", "fact"), ["Logs are kept for a week"]);
  },
);

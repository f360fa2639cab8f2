// An action hits what the user saw, and what the page shows is true.

import assert from "node:assert/strict";
import fs from "node:fs";

import { inPage, texts } from "./user.mjs";

const rule = (box, words, ...flags) => box.remember(words, "--kind", "rule", ...flags);
const gone = (page, words) => page.locator("main li", { hasText: words }).waitFor({ state: "detached" });

/** The second click comes once the list has moved up. */
async function slowDoubleClick(page, name, words) {
  const button = page.locator("main li", { hasText: words }).getByRole("button", { name, exact: true });
  await button.click();
  await gone(page, words);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

inPage(
  "a double click, or Enter twice, acts on one entry",
  (box) => {
    for (const words of ["Bolts are steel", "Nuts are brass"]) box.remember(words);
    for (const name of ["alpha", "beta", "gamma"]) box.write(`.sayonce/${name}.md`, `The ${name} team deploys\n`);
  },
  async ({ box, page, user }) => {
    await slowDoubleClick(page, "Forget", "Nuts");
    await user.visits("Inbox");
    await slowDoubleClick(page, "Trust", "alpha");
    await page.locator("main li", { hasText: "beta" }).getByRole("button", { name: "Trust" }).press("Enter");
    await gone(page, "beta");
    await page.keyboard.press("Enter");
    await user.presses("Decline", "gamma");
    await user.sees("Nothing needs a decision");
    assert.deepEqual(texts(box).sort(), ["Bolts are steel", "The alpha team deploys", "The beta team deploys"]);
  },
);

inPage(
  "after Back, a new memory goes to the project on show",
  (box) => {
    box.remember("Invoices are rounded per line");
    box.remember("Posts are written in Markdown", { cwd: box.newProject("blog") });
  },
  async ({ box, page, user }) => {
    await user.visits("Rules");
    await user.visits("Memories");
    await page.getByLabel("Project", { exact: true }).selectOption({ label: "blog" });
    await user.opens("Posts are written");
    await page.goBack();
    await user.sees("Invoices are rounded");
    assert.equal(await page.locator("#project option:checked").innerText(), "shop");
    await user.presses("New memory");
    await page.getByLabel("Words").fill("Refunds take five days");
    await user.presses("Remember");
    await page.locator(".row", { hasText: "Refunds" }).waitFor();
    assert.equal(texts(box).length, 2);
  },
);

inPage(
  "erasing shows all that will go",
  (box) => {
    const words = "Invoices for client-zeta are rounded half to even";
    box.remember(words);
    const session = box.session();
    session.prompt("How do we round?");
    session.stop(`I recall this: ${words}.`);
  },
  async ({ page, user }) => {
    await user.opens("Invoices for client-zeta");
    await user.presses("Erase…");
    await user.sees("that quote it go too");
    assert.match(await page.locator("dialog.modal").innerText(), /I recall this/);
  },
);

inPage(
  "a replacement keeps the pin, paths, check and guard, and leaves other projects theirs",
  (box) => {
    rule(box, "Deploys go through CI", "--pin", "--path", "ops/**", "--check", "ban make deploy", "--guard", "block");
    rule(box, "Indent with tabs", "--user");
    return box.newProject("blog");
  },
  async ({ box, page, user, prepared: cwd }) => {
    for (const [old, words] of [
      ["Deploys", "Only CI may deploy"],
      ["Indent", "Follow the formatter"],
    ]) {
      await user.opens(old);
      await user.presses("Replace");
      await page.getByLabel("Words").fill(words);
      await page.getByLabel("Applies in").selectOption("project");
      await user.presses("Save");
      await page.locator("dialog.modal").waitFor({ state: "detached" });
      await user.presses("Close");
    }
    const { pinned, paths, check, guard } = box.memories().find((memory) => memory.text === "Only CI may deploy");
    assert.deepEqual([pinned, paths, check, guard], [true, ["ops/**"], "ban make deploy", "block"]);
    assert.match(box.session({ cwd }).start().context, /Indent with tabs/);
    assert.match(box.session().start().context, /outdated by \w+\): Indent with tabs/);
  },
);

inPage(
  "an edit keeps an episode's date, can move a memory, and passes on every warning",
  (box) => {
    box.load([{ kind: "episode", text: "Moved the cart to Redis", time: "2026-01-05T10:00:00Z" }]);
    box.remember("The staging port is 8080");
    box.remember("Backups run nightly");
  },
  async ({ box, page, user }) => {
    await user.presses("Edit", "Redis");
    await page.getByLabel("Words").fill("Moved the cart to Valkey");
    await user.presses("Save");
    await user.sees("Saved.");
    assert.equal(box.memories("--kind", "episode")[0].time, "2026-01-05T10:00:00Z");

    await user.presses("Edit", "Backups");
    await page.getByLabel("Words").fill("The staging port is 9090<private> says Sam</private>");
    await page.getByLabel("Why").fill(`token ghp_${"a1B2c3".repeat(6)}`);
    await page.getByLabel("Applies in").selectOption("user");
    await page.getByLabel("Last day").fill("2099-03-04");
    await user.presses("Save");
    for (const words of ["secret in it was redacted", "marked private", "seems to contradict", "Until Mar 4, 2099"]) {
      await user.sees(words);
    }
    assert.equal(box.memories().find((memory) => memory.text.includes("9090")).scope, "user");
  },
);

inPage(
  "the inbox says that keeping arms a guard, enforces the team's rule, and takes Still true for an answer",
  (box) => {
    const session = box.session();
    session.prompt("Add the date library");
    session.prompt("No, don't use npm here. Use pnpm instead.");
    box.write(".sayonce/yarn.md", "---\nkind: rule\n---\nNever use yarn\n");
    const files = ["src/tax.ts", "src/vat.ts"].map((name) => box.write(name, "export const rate = 20;"));
    box.remember("The rates in src/tax.ts and src/vat.ts are whole percentages");
    files.forEach((file) => fs.rmSync(file));
  },
  async ({ box, page, user }) => {
    await user.visits("Inbox");
    await user.sees("Keeping it arms a guard, which stops npm");
    await user.presses("Keep", "pnpm");
    await user.sees("Kept. Check: stops npm");
    await user.presses("Trust and enforce", "yarn");
    await user.sees("1 rule is now enforced");
    await user.presses("Still true", "percentages");
    await user.sees("Nothing needs a decision");
    assert.deepEqual(box.json("review").memories, []);
    assert.equal(await page.locator("nav small").innerText(), "");
    assert.deepEqual(
      ["npm i", "yarn"].map((command) => box.session().propose(command).decision),
      ["deny", "deny"],
    );
  },
);

inPage(
  "Rules says what stops nothing, shows sources and examples, and tries a command",
  (box) => {
    rule(box, "Use pnpm, never npm");
    rule(box, "Use npm, never pnpm");
    const examples = ["--must-stop", "make deploy", "--must-pass", "make test"];
    const id = rule(box, "Deploys go through CI", "--check", "ban make deploy", ...examples, "--guard", "off");
    for (let times = 0; times < 5; times++) {
      const session = box.session();
      session.start();
      session.ran("make deploy");
      session.stop();
    }
    box.run("edit", id, "--guard", "on");
    box.write("AGENTS.md", "- Never force push.\n");
    box.run("import", "AGENTS.md");
  },
  async ({ box, page, user }) => {
    await user.visits("Rules");
    const card = (words) => page.locator("main li.card", { hasText: words }).innerText();
    assert.match(await card("Use pnpm, never npm"), /Stops nothing: a rule of the user's contradicts it/);
    assert.match(await card("Never force push"), /from AGENTS.md[^]*Stops nothing/);
    assert.match(await card("Deploys go"), /Stops make deploy[^]*Must stop\s+make deploy[^]*Must let pass\s+make test/);
    assert.doesNotMatch(await card("Deploys go"), /Dead|Revive/);
    for (const [command, verdict] of [
      ["cd ops && make deploy", /^Stopped/],
      ["git push -f", /^Not stopped/],
      ["ls", /No rule would/],
    ]) {
      await page.getByLabel("Try a command").fill(command);
      await page.locator(".trial").getByText(verdict).waitFor();
    }
    box.run("config", "set", "guard.enabled", "false");
    await page.reload();
    await user.sees("Stops nothing: the guard is off in the settings");
  },
);

inPage(
  "a session shows what the agent was given then, and the overview counts it",
  async (box) => {
    const id = rule(box, "Use pnpm, never npm");
    const session = box.session();
    session.start();
    session.prompt("Implement the following plan:\n\n# Plan: Stream the invoice export\n\n## Steps\n\n- One\n- Two");
    session.propose("npm install");
    session.stop("I streamed the export, since buffering ran out of memory.");
    session.prompt("make sure migrations go in db/changes");
    await (await box.mcp()).call("remember", { text: "Put database migrations in db/changes.", kind: "rule" });
    session.prompt("I told you, never use npm. Use pnpm.");
    session.stop();
    box.run("edit", id, "--text", "Install with pnpm only");
  },
  async ({ box, page, user }) => {
    await user.opens("Put database migrations");
    await page.locator("dialog blockquote", { hasText: "make sure migrations go" }).waitFor();
    await user.presses("Close");
    await user.sees("said 2 times");

    await user.visits("Overview");
    assert.match(
      await page.locator("main").innerText(),
      /1 session and 3 prompts[^]*had the memory in 1 of them[^]*Stopped\s+1/,
    );

    await user.visits("Sessions");
    const told = await page.locator(".session").innerText();
    assert.match(
      told,
      /^Stream the invoice export\n[^]*Injected\s+Use pnpm, never npm\s+Edited since[^]*Stopped[^]*Asked/,
    );
    assert.doesNotMatch(told, /Install with pnpm/);

    for (const file of box.files().filter((path) => /sessions.\w+\.jsonl$/.test(path))) fs.rmSync(file);
    await page.reload();
    await user.sees("what was injected is not on record");
    await page.getByLabel("Search").fill("buffering");
    await page.locator(".row mark", { hasText: "buffering" }).waitFor();
    await page.locator(".row .opener").first().click();
    await user.sees("claude --resume");
  },
);

inPage(
  "the first letters of a word find it, and several memories are changed at once",
  (box) => ["Pallets are stacked", "Parcels are weighed", "Bolts are steel"].map((words) => box.remember(words)),
  async ({ box, page, user }) => {
    await page.getByRole("checkbox", { name: /Bolts/ }).check();
    await page.getByLabel("Search").fill("pa");
    await gone(page, "Bolts");
    for (const name of [/Pallets/, /Parcels/]) await page.getByRole("checkbox", { name }).press("Space");
    await user.sees("2 selected");
    await user.findsNoBarrier("choosing");
    await page.locator(".chosen").getByRole("button", { name: "Forget" }).click();
    await user.sees("Forgot 2 memories");
    assert.deepEqual(texts(box), ["Bolts are steel"]);
    await page.getByRole("button", { name: "Undo" }).click();
    await page.getByRole("checkbox", { name: /Pallets/ }).check();
    await user.presses("Move to every project");
    await user.sees("Moved 1 memory");
    assert.deepEqual(
      box
        .memories()
        .filter((it) => it.scope === "user")
        .map((it) => it.text),
      ["Pallets are stacked"],
    );
  },
);

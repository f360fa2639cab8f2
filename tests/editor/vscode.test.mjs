// The VS Code extension, used through the editor's own interface beside the native executable. The steps share one
// editor, since it is slow to start.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { Box } from "../support/box.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { native, root } from "../support/hosts.mjs";
import { Workbench } from "./workbench.mjs";

const CODE = "export const roundLine = (cents) => Math.round(cents);";
const BLOCK = "    if (late) {\n      charge();\n    }";

const [box, editor, browser] = [new Box(native), new Workbench(), await launchBrowser()];
const texts = (...flags) => box.memories(...flags).map((memory) => memory.text);

before(() => {
  box.write("price.txt", `${CODE}\n`);
  // The editor lists the files once.
  box.write("fees.txt", `${BLOCK}\n`);
  box.write("tax.txt", "const rate = 20;\n");
  box.write("discount.txt", "");
  return editor.start(box, browser);
});
after(async () => {
  await editor.close();
  await browser.close();
  await box.close();
});

test("it has the version of the executable", () => {
  const { version } = JSON.parse(fs.readFileSync(join(root, "editors/vscode/package.json")));
  assert.equal(box.run("--version").trim(), `sayonce ${version}`);
});

test("it is off until the workspace is trusted", async () => {
  await editor.page.getByRole("button", { name: /No, I don't trust/ }).click();
  await editor.sees("Restricted Mode", ".statusbar");
  await editor.offer(">sayonce: Add a Rule");
  await editor.choices.first().waitFor();
  assert.equal(await editor.choices.filter({ hasText: "sayonce: Add a Rule" }).count(), 0);
  await editor.page.keyboard.press("Escape");

  await editor.command("Manage Workspace Trust");
  await editor.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await editor.sees("You trust this folder");
  await editor.page.getByRole("button", { name: "Close Modal Editor" }).click();
  await editor.page.getByRole("tab", { name: "sayonce" }).click();
  await editor.sees("Tell your agent once", ".sidebar");
  assert.equal(fs.existsSync(box.store), false);
});

test("the sidebar follows the executable's writes, from the very first", async () => {
  box.remember("Invoices are sent on Friday", "--kind", "goal");
  await editor.row("Invoices are sent on Friday").waitFor();
  const id = box.remember("Prefer small commits", "--kind", "preference", "--user");
  await editor.row("Prefer small commits").filter({ hasText: "every project" }).waitFor();
  box.run("forget", id);
  await editor.row("Prefer small commits").waitFor({ state: "detached" });
});

test("a selection is remembered with its file, and the executable recalls it", async () => {
  await editor.offer("price.txt");
  await editor.pick("price.txt");
  await editor.page.locator(".view-line", { hasText: "roundLine" }).click();
  await editor.page.keyboard.press("Control+A");
  await editor.command("sayonce: Remember the Selection");
  await editor.answer("What should your agent know in shop?", "Rounding happens per line");
  await editor.sees("shop: Remembered file");
  const [{ text, kind, files, origin }] = box.json("recall", "rounding").results;
  assert.deepEqual(
    [text, kind, files, origin],
    [`Rounding happens per line\n\n${CODE}`, "file", ["price.txt"], "user"],
  );
});

test("the status item counts the file's notes, and marks stale ones", async () => {
  await editor.sees(/^\s*1 note\s*$/, ".statusbar");
  box.write("price.txt", "export const total = (cents) => cents;\n");
  await editor.page.locator(".statusbar").getByText("1 note, 1 stale").click();
  await editor.pick("Rounding happens per line");
  await editor.sees(/note\s+(may\sbe\s)?stale/, ".editor-instance");
});

test("a rule added in the editor guards the agent", async () => {
  await editor.command("sayonce: Add a Rule");
  await editor.answer("A rule for shop", "Use pnpm, never npm");
  await editor.row("Use pnpm, never npm").waitFor();
  assert.equal(box.session().propose("npm install").decision, "deny");
});

test("search keeps the engine's order, and shows stored markup as text", async () => {
  box.remember("$(zap) [invoices](command:workbench.action.quit) <b>mentions</b> an invoice among many other words");
  box.remember("Invoice numbers have no gaps, as every invoice is audited");
  await editor.command("sayonce: Search Memories");
  await editor.page.getByPlaceholder("Search memories").fill("invoices");
  await editor.choices.filter({ hasText: "pnpm" }).waitFor({ state: "detached" });
  const expected = box.json("recall", "invoices").results.map((found) => found.text);
  assert.equal(expected.length, 3);
  assert.deepEqual(await editor.choices.locator(".label-name").allTextContents(), expected);
  await editor.page.keyboard.press("Escape");
});

test("a memory is forgotten by command or from the sidebar, and that can be undone", async () => {
  await editor.command("sayonce: Forget a Memory");
  await editor.page.getByPlaceholder("The memory to forget").fill("friday");
  await editor.pick("Invoices are sent on Friday");
  await editor.row("Invoices are sent on Friday").waitFor({ state: "detached" });
  assert.deepEqual(texts("--kind", "goal"), []);

  await editor.row("Use pnpm").hover();
  await editor.row("Use pnpm").getByRole("button", { name: "Forget a Memory" }).click();
  await editor.row("Use pnpm").waitFor({ state: "detached" });
  await editor.command("Notifications: Show Notifications");
  const message = editor.page.locator(".notifications-center .monaco-list-row", { hasText: "Forgot rule" });
  await message.getByRole("button", { name: "Undo" }).click();
  await editor.row("Use pnpm").waitFor();
  assert.deepEqual(texts("--kind", "rule"), ["Use pnpm, never npm"]);
});

test("the editor starts the bundled MCP server and finds its tools", async () => {
  const { result } = await (await box.mcp()).request("tools/list", {});
  await editor.command("MCP: List Servers");
  await editor.page.getByPlaceholder("Select an MCP Server").waitFor();
  await editor.pick("sayonce");
  await editor.pick("Start Server");
  await editor.sees(new RegExp(`Discovered\\s${result.tools.length}\\stools`), ".panel");
});

async function openFile(name, words) {
  await editor.offer(name);
  await editor.pick(name);
  await editor.page.locator(".view-line", { hasText: words }).first().click();
}

test("a selection keeps its indentation, and a refused note its words; a private span is mentioned", async () => {
  await openFile("fees.txt", "late");
  await editor.page.keyboard.press("Control+A");
  await editor.command("sayonce: Remember the Selection");
  const long = "Late fees matter. ".repeat(4000);
  await editor.answer("What should your agent know", long);
  await editor.sees(/limit/, ".quick-input-widget");
  assert.equal(await editor.input.inputValue(), long);
  await editor.answer("What should your agent know", "Fees are daily <private>for Sam</private>");
  await editor.sees("marked private was left out");
  assert.ok(texts("--file", "fees.txt")[0].endsWith(`\n\n${BLOCK}`));
});

test("a note on unsaved text is not stale once that text is saved", async () => {
  await openFile("tax.txt", "rate");
  await editor.page.keyboard.press("End");
  await editor.page.keyboard.type(" const cap = 5;");
  await editor.command("sayonce: Remember the Selection");
  await editor.answer("What should your agent know", "The cap is set by law");
  await editor.row("The cap is set by law").waitFor();
  await editor.command("File: Save");
  while (!box.memories("--file", "tax.txt")[0].confirmed) await editor.page.waitForTimeout(100);
  await editor.sees(/^\s*1 note\s*$/, ".statusbar");
  assert.equal(box.json("recall", "cap law").results[0].stale, undefined);
});

test("it says why a line is there", async () => {
  const session = box.session();
  session.prompt("Give loyal customers a discount");
  session.wrote("discount.txt", "const loyal = 10;\n");
  session.stop("I added a discount of ten percent.");
  await openFile("discount.txt", "loyal");
  await editor.command("sayonce: Why Is This Line Here?");
  await editor.sees(/Give\sloyal\scustomers/, ".editor-instance");
});

test("it says what is connected, and connects Copilot's hooks", async () => {
  await editor.sees("No agent is connected", ".sidebar");
  await editor.command("sayonce: Connect Copilot");
  await editor.page.getByRole("button", { name: "Connect", exact: true }).click();
  await editor.sees("Connected: vscode.", ".sidebar");
  assert.match(box.run("doctor"), /ok +vscode hooks/);
});

test("with several folders, a command names and uses the project of the open file", async () => {
  const blog = box.newProject("blog");
  const theme = box.newProject("blog/theme");
  box.write(join(blog, "post.txt"), "A post\n");
  box.write(join(theme, "colours.txt"), "Some colours\n");
  const folders = [box.project, blog].map((path) => ({ path }));
  await editor.openWorkspace(box.write(join(box.home, "all.code-workspace"), JSON.stringify({ folders })));
  for (const [file, words, name, cwd] of [
    ["post.txt", "post", "blog", blog],
    ["colours.txt", "colours", "theme", theme],
  ]) {
    await openFile(file, words);
    await editor.command("sayonce: Add a Rule");
    await editor.answer(`A rule for ${name}`, `Keep the ${words} short`);
    await editor.sees(`${name}: Remembered rule`);
    assert.deepEqual(texts("--kind", "rule", { cwd }), [`Keep the ${words} short`]);

    // Reading a memory must not lose the project.
    await editor.command("sayonce: Search Memories");
    await editor.pick(`Keep the ${words} short`);
    await editor.sees(/scope\s+project/, ".editor-instance");
    await editor.command("sayonce: Search Memories");
    await editor.page.getByPlaceholder(`Search memories in ${name}`).press("Escape");
  }
});

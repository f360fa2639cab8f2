// A real VS Code, served by code-server in a box's cleared environment, with the built extension installed.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { root } from "../support/hosts.mjs";

const CODE_SERVER = process.env.SAYONCE_TEST_CODE_SERVER;
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "always",
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "git.enabled": false,
};

export class Workbench {
  async start(box, browser) {
    assert.ok(CODE_SERVER, "set SAYONCE_TEST_CODE_SERVER to code-server's path, or run `cargo xtask test editor`");
    const [data, password] = [join(box.home, "editor"), randomUUID()];
    box.write(join(data, "User/settings.json"), JSON.stringify(SETTINGS));
    const folders = ["--user-data-dir", data, "--extensions-dir", join(data, "extensions")];
    // With an empty gallery it asks no marketplace anything.
    const env = { ...box.env, PATH: dirname(CODE_SERVER) + delimiter + box.env.PATH, EXTENSIONS_GALLERY: "{}" };
    execFileSync(CODE_SERVER, [...folders, "--install-extension", join(root, "target/sayonce.vsix")], { env });

    const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    // In a group of its own, so that it can be ended with all that it starts.
    const options = { env: { ...env, PASSWORD: password }, detached: true, stdio: ["ignore", "pipe", "ignore"] };
    this.server = spawn(CODE_SERVER, [...folders, ...flags], options);
    let url;
    for await (const line of createInterface({ input: this.server.stdout })) {
      url = line.match(/listening on (http:\S+)/)?.[1];
      if (url) break;
    }
    assert.ok(url, "code-server did not start");
    this.server.stdout.resume();

    this.page = await (await browser.newContext({ viewport: { width: 1200, height: 760 } })).newPage();
    this.page.setDefaultTimeout(120_000);
    await this.page.request.post(`${url}login`, { form: { password }, maxRedirects: 0 });
    await this.page.goto(`${url}?folder=${box.project}`);
    this.input = this.page.locator(".quick-input-box input");
    this.choices = this.page.locator(".quick-input-list .monaco-list-row");
  }

  async openWorkspace(file) {
    await this.page.goto(`${new URL(this.page.url()).origin}/?workspace=${file}`);
    await this.page.getByRole("button", { name: /Yes, I trust/ }).click();
    await this.page.getByRole("tab", { name: "sayonce" }).click();
    await this.row("blog").waitFor();
  }

  sees(words, place = "body") {
    return this.page.locator(place).getByText(words).filter({ visible: true }).first().waitFor();
  }

  async pick(words) {
    await this.choices.filter({ hasText: words }).first().click();
    // A resting pointer raises a tooltip, which would cover the next list.
    await this.page.mouse.move(0, 0);
  }

  /** Types into the command palette without choosing. */
  async offer(typed) {
    // An editor that is still opening takes the focus, which closes the palette.
    for (let tries = 1; ; tries++) {
      await this.page.keyboard.press("F1");
      try {
        return await this.input.fill(typed, { timeout: 3000 });
      } catch (error) {
        if (tries === 20) throw error;
      }
    }
  }

  async command(title) {
    await this.offer(`>${title}`);
    await this.pick(title);
  }

  /** Answers the input box that shows `question`. */
  async answer(question, words) {
    await this.sees(question, ".quick-input-widget");
    await this.input.fill(words);
    await this.input.press("Enter");
  }

  /** A row of the sidebar. */
  row(words) {
    return this.page.locator(".sidebar").getByRole("treeitem").filter({ hasText: words });
  }

  async close() {
    await this.page?.context().close();
    if (this.server?.exitCode !== null || this.server.signalCode) return;
    process.kill(-this.server.pid, "SIGKILL");
    await once(this.server, "exit");
  }
}

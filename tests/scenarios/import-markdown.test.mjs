// Instruction files and notes, as people write them.

import assert from "node:assert/strict";

import { scenario } from "../support/scenario.mjs";

const kinds = (box) => box.json("export").memories.map(({ kind, text }) => `${kind}: ${text}`);

scenario("a title that promises rules does not make rules of a project's history", (box) => {
  const sections = [
    "# Project Guidelines\n\nThe shop sells tea.\n\n- Small commits",
    "## History\n\nThe shop opened in 2019.\n\n- It moved in 2021",
    "## Testing\n\n- Run the linter first\n- The suite takes a minute",
    "## Naming\n\n- snake_case for files",
    "## Rules\n\n### Money\n\nCents, not floats.",
  ];
  box.run("import", box.write("notes.md", sections.join("\n\n")));
  assert.deepEqual(kinds(box), [
    "fact: The shop sells tea.",
    "rule: Small commits",
    "fact: The shop opened in 2019.",
    "fact: It moved in 2021",
    "rule: Run the linter first",
    "fact: The suite takes a minute",
    "rule: snake_case for files",
    "rule: Cents, not floats.",
  ]);
});

scenario("a banner between two rules is text", (box) => {
  const banner = "WARNING: staging resets on Monday\nAsk Bo before a restore";
  const notes = `\ufeff---\n${banner}\n---\n# Shop\nIt sells tea.\n`;
  box.run("import", box.write("notes.md", notes.replaceAll("\n", "\r\n")));
  assert.deepEqual(kinds(box), [`fact: ${banner}`, "fact: It sells tea."]);
});

scenario("a list pasted from a terminal or a web page is still a list", (box) => {
  box.run("import", box.write("notes.md", "- One\n\x1b[32m- Two\x1b[0m\n-\u00a0Three\n"));
  assert.deepEqual(kinds(box), ["fact: One", "fact: Two", "fact: Three"]);
});

scenario("the instruction files of Cursor and Copilot are found", (box) => {
  box.write(".cursorrules", "Use tabs.\n");
  box.write(".github/copilot-instructions.md", "Prefer small functions.\n");
  box.write(".github/instructions/sql.instructions.md", '---\napplyTo: "**/*.sql,db/**"\n---\nName each constraint.\n');
  box.run("import", "--from", "markdown");
  const found = box.memories().map(({ kind, text, paths = [] }) => [kind, text, ...paths].join(" "));
  assert.deepEqual(found.sort(), [
    "rule Name each constraint. **/*.sql db/**",
    "rule Prefer small functions.",
    "rule Use tabs.",
  ]);
  assert.equal(box.json("import", ".cursorrules").added, 0);
});

for (const fields of ["globs: *", 'globs: ["**/*"]', "globs: *.ts\nalwaysApply: true"]) {
  scenario(`a rule file with ${JSON.stringify(fields)} guards everywhere once confirmed`, (box) => {
    box.write(".cursor/rules/a.mdc", `---\n${fields}\n---\nNever use yarn\n`);
    box.run("import", "--from", "markdown");
    box.run("edit", box.memories()[0].id, "--confirm");
    assert.equal(box.session().propose("yarn install").decision, "deny");
  });
}

scenario("the user's own rule comes before a hundred imported ones", (box) => {
  box.remember("Round invoices half to even", "--kind", "rule");
  const rules = Array.from({ length: 100 }, (_, n) => `- Keep the handlers of service${n} free of global state`);
  box.run("import", box.write("notes.md", `# Rules\n${rules.join("\n")}`));
  assert.match(
    box
      .session()
      .start()
      .context.match(/^- \[.*/m)[0],
    /half to even/,
  );
});

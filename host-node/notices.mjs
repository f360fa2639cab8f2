// The licences of the code that is compiled or bundled into the package.

import { execSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";

const BUNDLED = ["@modelcontextprotocol/server", "https-proxy-agent", "proxy-from-env"];

const cargo = (line) => execSync(`cargo ${line} --locked`, { encoding: "utf8", maxBuffer: 2 ** 28 });

const GLIBC = {
  name: "GNU C Library",
  license:
    "LGPL-2.1-or-later. It is linked statically, unchanged. Its source is at https://sourceware.org/glibc, and " +
    "`cargo xtask executable` in sayonce's source links the executable against any other build of it.",
};

/** Those linked into our crates of one `kind`. */
function crates(target, kind) {
  const { packages, workspace_members: ours } = JSON.parse(
    cargo(`metadata --format-version 1 --filter-platform ${target}`),
  );
  const isOfKind = (targets) => targets.some((it) => it.kind.includes(kind));
  const modules = packages.filter(
    ({ id, name, targets }) => ours.includes(id) && name.startsWith("sayonce") && isOfKind(targets),
  );
  const roots = modules.map(({ name }) => `--package ${name}`).join(" ");
  const linked = cargo(`tree ${roots} --target ${target} --edges normal,no-proc-macro --prefix none`).split("\n");
  return packages
    .filter(
      ({ name, version, source }) => source && linked.some((line) => `${line} `.startsWith(`${name} v${version} `)),
    )
    .map(({ name, license, manifest_path }) => ({ name, license, folder: dirname(manifest_path) }));
}

function npmPackages() {
  const names = new Set(BUNDLED);
  const found = [];
  for (const name of names) {
    const folder = join("node_modules", name);
    const { license, dependencies = {} } = JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"));
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
    found.push({ name, license, folder });
  }
  return found;
}

export const notices = () => markdown([...crates("wasm32-unknown-unknown", "cdylib"), ...npmPackages()]);

export const nativeNotices = (target) =>
  markdown([...crates(target, "bin"), ...(target.includes("linux") ? [GLIBC] : [])]);

/** Each distinct text once. */
function markdown(libraries) {
  const users = new Map();
  for (const { name, license, folder } of libraries) {
    const entries = folder ? fs.readdirSync(folder, { withFileTypes: true }) : [];
    const files = entries.filter((it) => it.isFile() && /^(licen[cs]e|copying|notice)/i.test(it.name));
    const texts = files.map((file) => fs.readFileSync(join(folder, file.name), "utf8").trim());
    for (const text of texts.length > 0 ? texts : [license]) users.set(text, [...(users.get(text) ?? []), name]);
  }
  const sections = Array.from(users, ([text, names]) => `## ${names.join(", ")}\n\n~~~~text\n${text}\n~~~~\n`);
  return ["# Third-party licences\n", ...sections].join("\n");
}

// Packs a tarball for npm into a folder, and prints npm's account of it. Run it at the root of the repository.
//
//   pack.mjs FOLDER                      `sayonce`, from dist/ as it has been built
//   pack.mjs FOLDER TARGET EXECUTABLE    the package of one platform
//
// Only the packed manifest names the platforms' packages, since `npm ci` would refuse a version that is not yet published.

import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { nativeNotices } from "./notices.mjs";
import { PLATFORMS, packageOf } from "./platforms.mjs";

const [destination, target, executable] = process.argv.slice(2);
const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));
const { version, license, repository } = manifest;
const folder = fs.mkdtempSync(join(tmpdir(), "sayonce-pack-"));
const copy = (path, name = path) => fs.cpSync(path, join(folder, name), { recursive: true });

function mainPackage() {
  for (const name of ["README.md", ...manifest.files]) copy(name);
  const optionalDependencies = Object.fromEntries(Object.values(PLATFORMS).map((it) => [packageOf(it), version]));
  return { ...manifest, scripts: undefined, devDependencies: undefined, optionalDependencies };
}

function platformPackage() {
  const platform = PLATFORMS[target];
  if (!platform) throw new Error(`${target} has no package; give one of ${Object.keys(PLATFORMS).join(", ")}`);
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copy(name);
  copy(executable, platform.os === "win32" ? "sayonce.exe" : "sayonce");
  fs.writeFileSync(join(folder, "THIRD-PARTY.md"), nativeNotices(target));
  return {
    name: packageOf(platform),
    version,
    description: `The sayonce executable for ${platform.os} on ${platform.cpu}`,
    license,
    repository,
    // No `libc`: a Linux executable is static, and runs beside any.
    os: [platform.os],
    cpu: [platform.cpu],
    preferUnplugged: true,
  };
}

try {
  fs.writeFileSync(join(folder, "package.json"), JSON.stringify(target ? platformPackage() : mainPackage(), null, 2));
  fs.mkdirSync(destination, { recursive: true });
  const [packed] = Object.values(JSON.parse(execSync("npm pack --json", { cwd: folder, encoding: "utf8" })));
  const path = resolve(destination, packed.filename);
  fs.copyFileSync(join(folder, packed.filename), path);
  console.log(JSON.stringify({ ...packed, path }));
} finally {
  fs.rmSync(folder, { recursive: true });
}

// `release.mjs FOLDER REPOSITORY_URL` adds checksums and a Homebrew formula to a release's files, and prints its notes.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";

const [folder, repository] = process.argv.slice(2);
const { version, description } = JSON.parse(fs.readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const downloads = `${repository}/releases/download/v${version}`;

const checksum = (name) =>
  createHash("sha256")
    .update(fs.readFileSync(join(folder, name)))
    .digest("hex");

const download = (processor, target) => `    on_${processor} do
      url "${downloads}/sayonce-${target}.tar.gz"
      sha256 "${checksum(`sayonce-${target}.tar.gz`)}"
    end`;

const formula = `class Sayonce < Formula
  desc "${description}"
  homepage "${repository}"
  version "${version}"
  license any_of: ["MIT", "Apache-2.0"]

  on_macos do
${download("arm", "aarch64-apple-darwin")}
${download("intel", "x86_64-apple-darwin")}
  end

  on_linux do
${download("arm", "aarch64-unknown-linux-gnu")}
${download("intel", "x86_64-unknown-linux-gnu")}
  end

  def install
    bin.install "sayonce"
    generate_completions_from_executable(bin/"sayonce", "completions")
  end

  test do
    ENV["SAYONCE_HOME"] = testpath/"store"
    system bin/"sayonce", "remember", "Staging listens on port 8443"
    assert_match "8443", shell_output("#{bin}/sayonce recall staging")
  end
end
`;

fs.writeFileSync(join(folder, "sayonce.rb"), formula);
const sums = fs.readdirSync(folder).map((name) => `${checksum(name)}  ${name}\n`);
fs.writeFileSync(join(folder, "SHA256SUMS"), sums.join(""));

console.log(`With Node 20 or later:

\`\`\`sh
npx -y sayonce@${version} setup
\`\`\`

For other ways, see [Installing](${repository}/blob/v${version}/docs/install.md).`);

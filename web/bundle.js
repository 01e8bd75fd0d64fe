// Puts the page's code, its styles and the engine into one HTML file.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/**
 * @param {string} entry
 * @param {Record<string, string>} define
 * @returns {string}
 */
function bundled(entry, define = {}) {
  const options = { entryPoints: [entry], bundle: true, minify: true, target: "es2022", define };
  return buildSync({ ...options, write: false }).outputFiles[0]?.text ?? "";
}

/**
 * The editor completes the calls that the manual lists.
 * @returns {{ name: string, usage: string, meaning: string }[]}
 */
function callsInTheManual() {
  const rows = readFileSync("../docs/rule-files.md", "utf8").matchAll(/^\| (`[^|]+) \| (.+) \|$/gm);
  const calls = new Map();
  for (const [, usages = "", meaning = ""] of rows) {
    for (const [, usage, name] of usages.matchAll(/`((?:\w\.)?(\w+)\([^`]*)`/g)) {
      if (!calls.has(name))
        calls.set(name, {
          name,
          usage,
          meaning: meaning.replaceAll("`", "").replace(/\[(.+?)\]\(.+?\)/g, "$1"),
        });
    }
  }
  return [...calls.values()];
}

/**
 * @param {string} text
 * @returns {string}
 */
function hashOf(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const script = bundled("src/main.tsx", {
  WORKER_SOURCE: JSON.stringify(bundled("src/engine/worker.ts")),
  RULE_FILE_CALLS: JSON.stringify(callsInTheManual()),
});
const style = bundled("styles/all.css");
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
const engine = gzipSync(readFileSync(process.argv[2] ?? ""), { level: 9 }).toString("base64");

/** @type {Record<string, string>} */
const parts = {
  policy,
  script: `<script type="module">${script}</script>`,
  style: `<style>${style}</style>`,
  engine,
};
const page = readFileSync("page.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name] ?? "");
mkdirSync("dist", { recursive: true });
writeFileSync("dist/mudlark.html", page);
console.log(`Wrote web/dist/mudlark.html, ${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB.`);

// A page in Chromium that can import the installed package, from a server that sends no special header.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm", "": "text/html" };
const FOLDERS = {
  heirloom: new URL(".", import.meta.resolve("heirloom")),
  samples: pathToFileURL(`${process.env.HEIRLOOM_SAMPLES}/`),
  test: new URL(".", import.meta.url),
};

export async function open() {
  const server = createServer(async (request, response) => {
    const [, folder, name] = request.url.match(/^\/(\w+)\/([\w.-]+)$/) ?? [];
    const body = name ? await readFile(new URL(name, FOLDERS[folder])).catch(() => "") : "";
    response
      .writeHead(200, { "content-type": TYPES[extname(request.url)] ?? "application/octet-stream" })
      .end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  await page.goto(`http://localhost:${server.address().port}/`);
  await page.evaluate(async () => {
    globalThis.heirloom = await import("/heirloom/index.js");
    globalThis.read = async (name) =>
      new Uint8Array(await (await fetch(`/samples/${name}`)).arrayBuffer());
  });
  return { page, close: () => browser.close().finally(() => server.close()) };
}

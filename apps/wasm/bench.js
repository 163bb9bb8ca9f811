// The mdoc benchmark in Chromium, in turns with the native command on one thread: node bench.js HEIRLOOM

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

process.env.HEIRLOOM_SAMPLES = `${import.meta.dirname}/../../examples/sample`;
const { page, close } = await (await import("./test/chromium.js")).open();
const median = (all) => all.toSorted((left, right) => left - right)[all.length >> 1];

/** The times of proving and of checking. */
async function once() {
  const [credential, issuer, holderKey] = await Promise.all(
    ["licence.mdoc", "licence-issuer.pem", "holder.pem"].map(read),
  );
  const adult = { path: ["org.iso.18013.5.1", "age_over_18"], op: "==", value: true };
  const [request, start] = [
    { nonce: "nonce", audience: "https://shop.example", require: [adult] },
    performance.now(),
  ];
  const shown = await heirloom.present({ credential, issuer, request, holderKey });
  const middle = performance.now();
  await heirloom.check(shown, { issuer, request });
  return [middle - start, performance.now() - middle];
}

const [first] = await page.evaluate(once);
for (let turn = 0; turn < 3; turn++) {
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const native = JSON.parse(execFileSync(process.argv[2], ["bench", "--mdoc", "--json"], { env }));
  const runs = [];
  while (runs.length < 7) runs.push(await page.evaluate(once));
  const [prove, verify] = [0, 1].map((side) => median(runs.map((own) => own[side])));
  console.log({
    prove_ms: prove,
    prove_ratio: prove / native.prove_ms,
    verify_ms: verify,
    verify_ratio: verify / native.verify_ms,
  });
}
// A WebAssembly memory never shrinks, so its size is its peak.
const memory = await page
  .workers()[0]
  .evaluate(
    async () => (await (await import("/heirloom/native.js")).default()).memory.buffer.byteLength,
  );
const gzipped = gzipSync(readFileSync(`${import.meta.dirname}/dist/native_bg.wasm`)).length;
console.log({ first_prove_ms: first, memory_mb: memory / 1e6, gzipped_mb: gzipped / 1e6 });
await close();

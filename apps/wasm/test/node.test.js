// Runs against the installed package. `.ci/bindings` sets the two folders.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as heirloom from "heirloom";
import { scenarios } from "./scenarios.js";

const { HEIRLOOM_SAMPLES, HEIRLOOM_EXCHANGE } = process.env;
const read = (name) => readFileSync(`${HEIRLOOM_SAMPLES}/${name}`);

for (const [name, run] of Object.entries(scenarios)) test(name, () => run(heirloom, read));

test("it checks what the others made, and leaves its own", async () => {
  const [trust, status, request, credential] = [
    "root.pem",
    "status.jwt",
    "request.json",
    "identity.sdjwt",
  ].map((own) => read(`state/${own}`));
  const both = { trust, status, request, now: new Date("2026-06-01T00:00:00Z") };
  const expected = JSON.parse(readFileSync(`${HEIRLOOM_EXCHANGE}/result.json`));
  const others = readdirSync(HEIRLOOM_EXCHANGE).filter((own) => own.endsWith(".bin"));
  assert.notEqual(others.length, 0);
  for (const name of others)
    assert.deepEqual(
      await heirloom.check(readFileSync(`${HEIRLOOM_EXCHANGE}/${name}`), both),
      expected,
    );
  writeFileSync(
    `${HEIRLOOM_EXCHANGE}/npm.bin`,
    await heirloom.present({ ...both, credential, holderKey: read("holder.pem") }),
  );
});

test("a script waits for its call, and then ends by itself", () => {
  const script =
    'import { inspect } from "heirloom"; inspect("junk").catch((error) => console.log(error.name));';
  const options = { cwd: import.meta.dirname, encoding: "utf8", timeout: 60_000 };
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "--eval", script], options),
    "RejectedError\n",
  );
});

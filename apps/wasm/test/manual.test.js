import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

test("the manual's example runs", () => {
  const cwd = join(process.env.HEIRLOOM_SAMPLES, "../..");
  const page = readFileSync(join(cwd, "docs/guides/languages.md"), "utf8");
  const script = page.split("```js")[1].split("```")[0];
  const input = script.replace('"heirloom"', JSON.stringify(import.meta.resolve("heirloom")));
  const printed = execFileSync(process.execPath, ["--input-type=module"], { cwd, input });
  assert.match(printed.toString(), /given_name/);
});

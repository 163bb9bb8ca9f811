// The page of `heirloom serve --demo`, as the command in HEIRLOOM_COMMAND serves it.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const MARKUP = '<img src="/injected" onerror="alert(1)"><b>bold</b>';

async function serve() {
  const folder = fileURLToPath(new URL(".", import.meta.resolve("heirloom")));
  const options = ["serve", "--demo", "--package", folder, "--listen", "127.0.0.1:0"];
  const server = spawn(process.env.HEIRLOOM_COMMAND, options, {
    stdio: ["ignore", "ignore", "pipe"],
  });
  process.on("exit", () => server.kill());
  const said = [];
  for await (const line of createInterface(server.stderr)) {
    const [, origin] = line.match(/listening on (\S+)/) ?? [];
    if (origin) return { server, origin };
    said.push(line);
  }
  throw new Error(`the server did not start: ${said.join("\n")}`);
}

const { server, origin } = await serve();
server.stderr.resume();
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({ executablePath });
after(() => browser.close().finally(() => server.kill()));

/** A test on a fresh page, which must keep to its origin and its policy, and throw nothing. */
function visit(name, steps, options = {}) {
  test(name, async (t) => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(120_000);
    const [page, faults, posted] = [await context.newPage(), [], []];
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(`${origin}/`) && !url.startsWith("data:")) faults.push(url);
      if (url === `${origin}/response`) posted.push(new URLSearchParams(request.postData()));
    });
    page.on("pageerror", (error) => faults.push(error.message));
    await page.exposeFunction("violated", (directive) => faults.push(directive));
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) => violated(event.violatedDirective)),
    );
    const headers = (await page.goto(origin)).headers();
    assert.match(headers["content-security-policy"], /default-src 'self'/);
    await steps(page, posted);
    assert.deepEqual(faults, []);
  });
}

const press = (page, name) => page.getByRole("button", { name }).click();
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
const text = (page, selector) => page.locator(selector).innerText();
const refuse = (status, error_description) => (route) =>
  route.fulfill({ status, json: { error_description } });

async function approve(page) {
  await press(page, "Prove age and buy");
  await press(page, "Approve");
  await sees(page, "#verdict", "Age verified");
}

async function decline(page, posted) {
  assert.equal(posted.length, 0);
  await press(page, "Decline");
  await sees(page, "#verdict", "Declined");
  await sees(page, "#step-title", "Declined");
  assert.deepEqual(
    posted.map((own) => [...own.keys()].sort()),
    [["error", "state"]],
  );
  assert.equal(posted[0].get("error"), "access_denied");
  assert.doesNotMatch(await text(page, "#shop"), /Specimen/);
}

visit(
  "the wallet says what it discloses, and the shop verifies an approval",
  async (page, posted) => {
    await press(page, "Prove age and buy");
    await sees(page, "#step-title", "Share with this shop?");
    const shown = await text(page, "#shown");
    for (const line of [
      "Given name: Specimen",
      "Born on or before",
      "to the minute",
      "certificate",
      "Not revoked",
    ])
      assert(shown.includes(line), line);
    assert.doesNotMatch(shown, /1990|Sample|X0000001|Example Street/);
    assert.match(
      await text(page, "#unshown"),
      /^Family name\nBirth date\n.*signature\nDevice key\n.*status list$/s,
    );
    await page.getByText("Show the request").click();
    await page.locator("#qr-code").evaluate((own) => own.decode());
    assert.equal(posted.length, 0);

    await press(page, "Approve");
    await sees(page, "#verdict", "Age verified");
    await sees(page, "#step-title", /^Proved in \d+\.\d s$/);
    assert.equal(await text(page, "#given-name"), "Specimen");
    assert.match(await text(page, "#check-time"), /^\d+ ms$/);
    assert.equal(await text(page, "#size"), `${(String(posted[0]).length / 1000).toFixed(1)} kB`);
  },
);

visit("a holder declines", async (page, posted) => {
  await press(page, "Prove age and buy");
  await decline(page, posted);
});

for (const [specimen, reason] of [
  ["Under age", "born after"],
  ["Revoked", "has revoked"],
]) {
  visit(
    `${specimen.toLowerCase()}: the holder learns why, and the shop does not`,
    async (page, posted) => {
      await page.getByRole("radio", { name: specimen }).check();
      await press(page, "Prove age and buy");
      await sees(page, "#step-note", reason);
      assert(await page.locator("#approve").isHidden());
      await decline(page, posted);
    },
  );
}

visit("a replayed proof fails under its own order and under a fresh one", async (page, posted) => {
  await approve(page);
  await press(page, "Replay this proof");
  await sees(page, "#attempts", "fresh order");
  assert.match(await text(page, "#attempts"), /409\n.*one response\n.*400, rejected\n.*nonce/);
  const distinct = (name) => new Set(posted.map((own) => own.get(name))).size;
  assert.deepEqual([posted.length, distinct("vp_token"), distinct("state")], [3, 1, 2]);
});

visit(
  "a keyboard is enough, at a phone's width",
  async (page) => {
    const isAt = async (selector) => {
      await page.locator(`${selector}:focus-visible`).waitFor();
      const fits = await page.evaluate(() => {
        const { top, bottom } = document.activeElement.getBoundingClientRect();
        const { scrollWidth, clientWidth } = document.documentElement;
        return { across: scrollWidth <= clientWidth, down: top >= 0 && bottom <= innerHeight };
      });
      assert.deepEqual(fits, { across: true, down: true }, selector);
    };
    const key = (name, selector) => page.keyboard.press(name).then(() => isAt(selector));
    await key("Tab", "#buy");
    await key("Enter", "#step-title");
    await key("Shift+Tab", "[value=adult]");
    await key("ArrowRight", "[value=minor]");
    await sees(page, "#step-note", "born after");
    await key("ArrowLeft", "[value=adult]");
    await sees(page, "#step-title", "Share with this shop?");
    await key("Tab", "#wallet summary");
    await key("Enter", "#wallet summary");
    await key("Tab", "#decline");
    await key("Tab", "#approve");
    await key("Space", "#verdict");
    await sees(page, "#verdict", "Age verified");
    await sees(page, "#step-title", "Proved");
    await key("Tab", "#shop summary");
    await key("Enter", "#shop summary");
    for (const next of ["[value=adult]", "#wallet summary", "#replay"]) await key("Tab", next);
    await key("Enter", "#replay");
    await sees(page, "#attempts", "fresh order");
    await isAt("#replay");
  },
  { viewport: { width: 360, height: 640 } },
);

visit("markup in a claim or an error stays text", async (page) => {
  const isText = async (selector) => {
    await sees(page, selector, MARKUP);
    assert.equal(await page.locator("b, [onerror]").count(), 0);
  };
  // No specimen holds markup, so it is put into the package's disclosure.
  const body = `import { openid4vp as real } from "./index.js?real";
    export * from "./index.js?real";
    export const openid4vp = { ...real, async beginResponse(options) {
      const pending = await real.beginResponse(options);
      const [licence] = pending.disclosure.credentials.licence;
      licence.claims[0].value = licence.proves[0] = ${JSON.stringify(MARKUP)};
      return pending;
    } };`;
  await page.route(`${origin}/heirloom/index.js`, (route) =>
    route.fulfill({ contentType: "text/javascript", body }),
  );
  await page.reload();
  await approve(page);
  for (const selector of ["#shown strong", "#shown li:nth-child(2)", "#statement"]) {
    await page.locator("#wallet details").evaluate((own) => own.toggleAttribute("open", true));
    await isText(selector);
  }
  await page.route("**/response", refuse(400, MARKUP));
  await press(page, "Replay this proof");
  await isText("#attempts");
  await sees(page, "#attempts", "fresh order");
  await press(page, "Prove age and buy");
  await press(page, "Decline");
  await isText("#step-note");

  const credentials = { licence: [{ claims: [{ value: MARKUP }] }] };
  for (const [json, selector] of [
    [{ status: "verified", credentials }, "#given-name"],
    [{ status: "rejected", error: MARKUP }, "#verdict-note"],
  ]) {
    await page.route("**/shop/orders/*", (route) => route.fulfill({ json }));
    await press(page, "Prove age and buy");
    await isText(selector);
  }
});

visit("a busy or absent server is reported, and the proof is sent again", async (page, posted) => {
  for (const [fault, message] of [
    [refuse(503), "busy"],
    [(route) => route.abort(), "cannot be reached"],
  ]) {
    await page.route("**/shop/orders", fault, { times: 1 });
    await press(page, "Prove age and buy");
    await sees(page, "#verdict-note", message);
  }
  await page.route("**/shop/orders/*", refuse(503), { times: 1 });
  await page.route("**/response", refuse(429), { times: 1 });
  await press(page, "Prove age and buy");
  await press(page, "Approve");
  await sees(page, "#step-note", "busy");
  await press(page, "Send again");
  await sees(page, "#verdict", "Age verified");
  assert.equal(String(posted[0]), String(posted[1]));
});

visit("both sides say that a request has expired", async (page) => {
  await page.route(/\/response$|\/shop\/orders\/./, refuse(404));
  await press(page, "Prove age and buy");
  await sees(page, "#verdict-note", "expired");
  await press(page, "Decline");
  await sees(page, "#step-note", "expired");
});

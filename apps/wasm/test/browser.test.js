import assert from "node:assert/strict";
import { after, test } from "node:test";
import { open } from "./chromium.js";
import { scenarios } from "./scenarios.js";

const { page, close } = await open();
after(close);

for (const name of Object.keys(scenarios)) {
  test(name, () =>
    page.evaluate(
      async (own) => (await import("/test/scenarios.js")).scenarios[own](heirloom, read),
      name,
    ),
  );
}

test("a passkey of the virtual authenticator is the holder, in a worker and without isolation", async () => {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const options = {
    protocol: "ctap2",
    transport: "internal",
    hasResidentKey: true,
    hasUserVerification: true,
    isUserVerified: true,
  };
  await session.send("WebAuthn.addVirtualAuthenticator", { options });
  const [checked, proves, isIsolated] = await page.evaluate(async () => {
    const { response } = await navigator.credentials.create({
      publicKey: {
        rp: { name: "Wallet" },
        user: { id: new Uint8Array(8), name: "holder", displayName: "Holder" },
        challenge: new Uint8Array(32),
        pubKeyCredParams: [{ type: "public-key", alg: -7 }],
        authenticatorSelection: { residentKey: "required" },
      },
    });
    const key = await crypto.subtle.importKey(
      "spki",
      response.getPublicKey(),
      { name: "ECDSA", namedCurve: "P-256" },
      true,
      [],
    );
    const { issue } = await import("/test/scenarios.js");
    const both = { ...(await issue(key, '"a":1')), request: { nonce: "n", audience: "a" } };
    const passkey = { rpId: "localhost" };
    const shown = await heirloom.present({ ...both, holderKey: { passkey } });
    const publicKey = await (await import("/test/scenarios.js")).pem({ publicKey: key });
    const holderKey = [await read("holder.pem"), { passkey, publicKey }];
    await heirloom.check(await heirloom.present({ ...both, holderKey }), both);
    return [
      await heirloom.check(shown, both),
      (await heirloom.inspect(shown)).proves,
      crossOriginIsolated,
    ];
  });
  assert(checked.holder_bound && proves.some((line) => line.includes("passkey")));
  assert(!isIsolated && page.workers().length > 0);
});

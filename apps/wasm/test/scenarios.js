// What must hold in Node and in a browser alike. Each takes the package and a reader of the samples.

function expect(holds, what) {
  if (!holds) throw new Error(`expected ${what}`);
}

const same = (left, right) =>
  expect(
    JSON.stringify(left) === JSON.stringify(right),
    `${JSON.stringify(right)}, not ${JSON.stringify(left)}`,
  );

async function fails(promise, type, words) {
  const error = await promise.then(
    () => undefined,
    (own) => own,
  );
  expect(
    error instanceof type && error.message.includes(words),
    `${type.name} with "${words}", not ${error}`,
  );
}

const text = (bytes) => new TextDecoder().decode(bytes);
const ECDSA = { name: "ECDSA", namedCurve: "P-256" };
const CLAIMS = [{ path: ["address", "country"], value: "DE" }];
const base64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));
const base64url = (bytes) =>
  base64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
const newPair = (algorithm = ECDSA) =>
  crypto.subtle.generateKey(algorithm, false, ["sign", "verify"]);
export const pem = async ({ publicKey }) =>
  `-----BEGIN PUBLIC KEY-----\n${base64(await crypto.subtle.exportKey("spki", publicKey))}\n-----END PUBLIC KEY-----\n`;

/** A token with these members of JSON, bound to `publicKey`, and its issuer's key. */
export async function issue(publicKey, members) {
  const [signer, jwk] = [await newPair(), await crypto.subtle.exportKey("jwk", publicKey)];
  const parts = ['{"alg":"ES256"}', `{"cnf":${JSON.stringify({ jwk })},${members}}`];
  const signed = parts.map((own) => base64url(new TextEncoder().encode(own))).join(".");
  const signature = await crypto.subtle.sign(
    { ...ECDSA, hash: "SHA-256" },
    signer.privateKey,
    new TextEncoder().encode(signed),
  );
  return { credential: `${signed}.${base64url(signature)}`, issuer: await pem(signer) };
}

async function plain(read) {
  const [credential, issuer, request] = await Promise.all(
    ["identity.sdjwt", "identity-issuer.pem", "request.json"].map(read),
  );
  return { credential, issuer, request: JSON.parse(text(request)) };
}

export const scenarios = {
  async "a presentation reports its phases, and checks only under its request"(heirloom, read) {
    const [both, phases, holderKey] = [await plain(read), [], await read("holder.pem")];
    const shown = await heirloom.present({
      ...both,
      holderKey,
      onProgress: (phase) => phases.push(phase),
    });
    expect(phases.includes("claims") && phases.includes("commit"), `phases, not ${phases}`);
    same((await heirloom.check(shown, both)).claims, CLAIMS);
    await heirloom.present({ ...both, holderKey: [{ passkey: {} }, holderKey] });
    same((await heirloom.inspect(base64url(shown))).claims, CLAIMS);
    same(holderKey, await read("holder.pem"));
    await fails(
      heirloom.check(shown, { ...both, request: { ...both.request, nonce: "other" } }),
      heirloom.RejectedError,
      "does not hold",
    );
  },

  async "a WebCrypto key that cannot be extracted is the holder, and long integers stay whole"(
    heirloom,
  ) {
    const holderKey = await newPair();
    const request = { nonce: "n", audience: "a", reveal: [["id"], ["odd"], ["real"]] };
    const both = {
      ...(await issue(
        holderKey.publicKey,
        '"id":18446744073709551617,"odd":{"__proto__":1},"real":51.248178375505404',
      )),
      request,
    };
    const [id, odd, real] = (
      await heirloom.check(await heirloom.present({ ...both, holderKey }), both)
    ).claims;
    expect(
      id.value === 18446744073709551617n &&
        real.value === 51.248178375505404 &&
        Object.hasOwn(odd.value, "__proto__"),
      "the claims as they were signed",
    );
    await fails(
      heirloom.present({ ...both, holderKey: await newPair() }),
      heirloom.RejectedError,
      "not the one",
    );
  },

  async "a key signs between two calls, after consent"(heirloom) {
    const { publicKey, privateKey } = await newPair({ name: "Ed25519" });
    const both = {
      ...(await issue(publicKey, '"a":1')),
      request: { nonce: "n", audience: "shop", reveal: [["a"]] },
    };
    const pending = await heirloom.beginPresentation(both);
    same([pending.audience, pending.disclosure.claims], ["shop", [{ path: ["a"], value: 1 }]]);
    await fails(pending.addSignature(new Uint8Array(64)), heirloom.RejectedError, "not valid");
    await pending.addSignature(
      await crypto.subtle.sign("Ed25519", privateKey, pending.bytesToSign),
    );
    same((await heirloom.check(await pending.finish(), both)).holder_bound, true);
    await fails(pending.finish(), heirloom.BadInputError, "already finished");
  },

  async "bad input is no rejection, and a stopped worker starts again"(heirloom, read) {
    const both = await plain(read);
    for (const [change, words] of [
      [{ credential: "junk" }, "not a credential"],
      [{ credential: 7 }, "bytes or text"],
      [{ issuer: undefined }, "either"],
      [{ request: { ...both.request, capacity: Number.NaN } }, "infinite"],
      [{ request: undefined }, "request"],
      [{ request: { ...both.request, vct: undefined } }, "vct"],
      [{ not_revoked: true }, "no option"],
      [{ onProgress: false }, "a function"],
      [{ holderKey: {} }, "CryptoKeyPair"],
      [{}, "private key"],
    ]) {
      await fails(heirloom.present({ ...both, ...change }), heirloom.BadInputError, words);
    }
    const onProgress = () => {
      throw new RangeError("the caller's own");
    };
    const holderKey = await read("holder.pem");
    await fails(heirloom.present({ ...both, holderKey, onProgress }), RangeError, "own");
    const stopped = heirloom.inspect("junk");
    heirloom.release();
    await fails(stopped, heirloom.InternalError, "released");
    same((await heirloom.idTokenNonce(await newPair())).length, 64);
  },

  async "a proof of possession reveals its ranges"(heirloom, read) {
    const [key, message, signature] = await Promise.all(
      ["key.pem", "message.txt", "signature.hex"].map(read),
    );
    const proof = await heirloom.prove({
      key,
      message,
      signature,
      context: "nonce",
      reveal: [[0, 8]],
    });
    same(
      (await heirloom.verify(proof, { key, context: "nonce" })).map(({ start, bytes }) => [
        start,
        text(bytes),
      ]),
      [[0, "Heirloom"]],
    );
    await fails(
      heirloom.verify(proof, { key, context: "other" }),
      heirloom.RejectedError,
      "does not verify",
    );
  },

  async "a key file and a WebCrypto key sign for a ring"(heirloom, read) {
    const [pair, file] = [await newPair(), await read("holder.pem")];
    const pending = await heirloom.beginPresentation(await plain(read));
    const publicKey = await crypto.subtle.importKey("spki", pending.holderKey, ECDSA, true, []);
    const both = { ring: (await pem(pair)) + (await pem({ publicKey })), message: "note" };
    for (const key of [pair, file]) {
      const signature = await heirloom.ringSign({ ...both, key });
      same(await heirloom.ringVerify(signature, both), 2);
      await fails(
        heirloom.ringVerify(signature, { ...both, message: "other" }),
        heirloom.RejectedError,
        "",
      );
    }
    const general = await heirloom.ringSign({ ...both, key: pair, hideNonce: true });
    same([general.length > 4096, await heirloom.ringVerify(general, both)].join(), "true,2");
  },
};

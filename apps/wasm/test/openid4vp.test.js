// OpenID4VP beside other people's libraries: `dcql` for the matching, and `jose` for the encryption.

import assert from "node:assert/strict";
import { createPublicKey, generateKeyPairSync, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DcqlQuery } from "dcql";
import { openid4vp, RejectedError } from "heirloom";
import * as jose from "jose";

const read = (name) => readFileSync(`${process.env.HEIRLOOM_SAMPLES}/${name}`);
const REQUEST = JSON.parse(read("authorization-request.json"));
const ISO = "org.iso.18013.5.1";
const MDL = `${ISO}.mDL`;
const base64url = (data) => Buffer.from(data).toString("base64url");

let seed = 1;
const below = (bound) => {
  seed = (seed * 48271) % 2147483647;
  return seed % bound;
};
const pick = (all) => all[below(all.length)];
const several = (most, make) => Array.from({ length: 1 + below(most) }, (_, at) => make(at));
const some = (all) => [...new Set(several(2, () => pick(all)))];
const maybe = (name, value) => (below(2) ? { [name]: value } : {});

const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const cnf = { jwk: createPublicKey(read("holder.pem")).export({ format: "jwk" }) };
const SCALARS = [1, 2, "1", "x", true];
const PATHS = [
  ["a"],
  ["b"],
  ["o", "a"],
  ["o"],
  ["l", 0],
  ["l", 1],
  ["l", null],
  ["m", null, "a"],
  ["m", 1, "a"],
  ["a", "a"],
  ["o", null],
  ["z"],
];

/** A token, and the same as `dcql` takes it. Its `number` tells it from the others. */
function token(number) {
  const object = () => ({ ...maybe("a", pick(SCALARS)), b: pick(SCALARS) });
  const claims = {
    number,
    a: pick(SCALARS),
    ...maybe("b", pick(SCALARS)),
    o: object(),
    l: several(2, () => pick(SCALARS)),
    m: several(2, object),
  };
  const [vct, isBound] = [pick(["s", "t"]), below(4) > 0];
  const parts = [
    { alg: "ES256", typ: "dc+sd-jwt" },
    { ...claims, vct, ...(isBound && { cnf }) },
  ];
  const signed = parts.map((own) => base64url(JSON.stringify(own))).join(".");
  const signature = sign("sha256", Buffer.from(signed), {
    key: privateKey,
    dsaEncoding: "ieee-p1363",
  });
  return [
    `${signed}.${base64url(signature)}~`,
    { credential_format: "dc+sd-jwt", vct, claims, cryptographic_holder_binding: isBound },
  ];
}

const LICENCE = [
  read("state/licence.mdoc"),
  {
    credential_format: "mso_mdoc",
    doctype: MDL,
    namespaces: { [ISO]: { family_name: "Sample", age_over_18: true } },
    cryptographic_holder_binding: true,
  },
];

function credentialQuery(at) {
  const isMdoc = below(4) === 0;
  const path = () =>
    isMdoc ? [ISO, pick(["family_name", "age_over_18", "portrait"])] : pick(PATHS);
  const claims = several(3, (own) => ({
    id: `c${own}`,
    path: path(),
    ...(below(3) === 0 && { values: some(SCALARS) }),
  }));
  const sets = several(3, () => some(claims.map((own) => own.id)));
  return {
    id: `q${at}`,
    format: isMdoc ? "mso_mdoc" : "dc+sd-jwt",
    meta: isMdoc ? { doctype_value: pick([MDL, MDL, "other"]) } : { vct_values: some(["s", "t"]) },
    ...maybe("multiple", true),
    ...maybe("require_cryptographic_holder_binding", false),
    ...(below(6) > 0 && { claims, ...maybe("claim_sets", sets) }),
  };
}

/** The same query in zero knowledge, where each token also shows its number. */
function ours(query) {
  const credentials = query.credentials.map((own) => {
    const [format, params] =
      own.format === "mso_mdoc" ? ["mso_mdoc_zk", {}] : ["zk-jwt", { reveal: [["number"]] }];
    return {
      ...own,
      format,
      meta: { ...own.meta, zk_system_type: [{ system: "heirloom", params }] },
    };
  });
  return { ...REQUEST, dcql_query: { ...query, credentials } };
}

test("generated queries match the credentials and claims that dcql matches", async () => {
  const issuer = `${publicKey.export({ type: "spki", format: "pem" })}${read("state/signers.pem")}`;
  const counts = { met: 0, unmet: 0, presentations: 0 };
  for (let round = 0; round < 600; round++) {
    const held = [...several(4, token), LICENCE];
    const credentials = several(3, credentialQuery);
    const options = () => several(2, () => some(credentials.map((own) => own.id)));
    const sets = several(2, (at) => ({ options: options(), required: at === 0 || below(2) === 0 }));
    const query = { credentials, ...maybe("credential_sets", sets) };
    const theirs = DcqlQuery.query(
      DcqlQuery.parse(query),
      held.map((own) => own[1]),
    );
    const context = JSON.stringify({ round, query, held: held.map((own) => own[1]) });

    const pending = await openid4vp
      .beginResponse({ request: ours(query), credential: held.map((own) => own[0]), issuer })
      .catch((error) => assert(error instanceof RejectedError, `${error} ${context}`));
    assert.equal(pending !== undefined, theirs.can_be_satisfied, context);
    counts[pending ? "met" : "unmet"]++;
    const answers = pending?.disclosure.credentials ?? {};
    pending?.cancel();
    for (const set of (pending && theirs.credential_sets) || [])
      assert(
        !set.required || set.matching_options.some((ids) => ids.every((id) => answers[id])),
        context,
      );

    for (const asked of credentials.filter((own) => answers[own.id])) {
      const valid = theirs.credential_matches[asked.id].valid_credentials.slice(
        0,
        asked.multiple ? undefined : 1,
      );
      assert.equal(answers[asked.id].length, valid.length, context);
      for (const [at, { claims }] of answers[asked.id].entries()) {
        const number = asked.format === "mso_mdoc" ? held.length - 1 : claims.shift().value;
        assert.equal(number, valid[at].input_credential_index, context);
        const set = (valid[at].claims.valid_claim_sets[0].valid_claim_indexes ?? []).map(
          (own) => asked.claims[own].path,
        );
        const selects = (pattern, path) =>
          path.every(
            (step, depth) =>
              pattern[depth] === step || (pattern[depth] === null && Number.isInteger(step)),
          ) && pattern.slice(path.length).every((step) => step === null);
        assert(
          set.every((pattern) => claims.some((own) => selects(pattern, own.path))),
          context,
        );
        assert(
          claims.every((own) => set.some((pattern) => selects(pattern, own.path))),
          context,
        );
        counts.presentations++;
      }
    }
  }
  assert(
    counts.met > 100 && counts.unmet > 100 && counts.presentations > 200,
    JSON.stringify(counts),
  );
  console.log(counts);
});

test("jose decrypts our responses, and we decrypt its", async () => {
  const pair = await jose.generateKeyPair("ECDH-ES", { crv: "P-256", extractable: true });
  const [jwk, decryptionKey] = await Promise.all(
    [pair.publicKey, pair.privateKey].map(jose.exportJWK),
  );
  for (const enc of ["A128GCM", "A256GCM"]) {
    const client_metadata = {
      jwks: { keys: [{ ...jwk, kid: "k" }] },
      encrypted_response_enc_values_supported: [enc],
    };
    const both = {
      request: { ...REQUEST, response_mode: "direct_post.jwt", client_metadata },
      issuer: read("licence-issuer.pem"),
    };
    const { response } = await openid4vp.respond({
      ...both,
      credential: read("licence.mdoc"),
      holderKey: read("holder.pem"),
    });
    const { plaintext, protectedHeader } = await jose.compactDecrypt(response, pair.privateKey);
    assert.deepEqual([protectedHeader.kid, protectedHeader.enc], ["k", enc]);
    const again = await new jose.CompactEncrypt(plaintext)
      .setProtectedHeader({ alg: "ECDH-ES", enc })
      .setKeyManagementParameters({ apu: Buffer.from("wallet"), apv: Buffer.from(REQUEST.nonce) })
      .encrypt(pair.publicKey);
    const checked = await openid4vp.check({ response: again }, { ...both, decryptionKey });
    assert.equal(checked.credentials.licence[0].claims[0].value, true);
  }
});

test("a WebCrypto key signs each presentation of a request that jose signed", async () => {
  const algorithm = { name: "ECDSA", namedCurve: "P-256" };
  const holderKey = {
    publicKey: await crypto.subtle.importKey("jwk", cnf.jwk, algorithm, true, []),
    privateKey: await jose.importPKCS8(read("holder.pem").toString(), "ES256"),
  };
  const [first] = REQUEST.dcql_query.credentials;
  const payload = {
    ...REQUEST,
    client_id: "x509_san_dns:shop.example",
    dcql_query: { credentials: [first, { ...first, id: "again" }] },
  };
  const x5c = [
    read("state/verifier.pem")
      .toString()
      .replace(/-----.*-----|\s/g, ""),
  ];
  const request = await new jose.SignJWT(payload)
    .setProtectedHeader({ alg: "ES256", typ: "oauth-authz-req+jwt", x5c })
    .sign(await jose.importJWK(JSON.parse(read("state/verifier-key.jwk")), "ES256"));
  const both = { request, issuer: read("licence-issuer.pem") };
  const pending = await openid4vp.beginResponse({
    ...both,
    credential: read("licence.mdoc"),
    holderKey,
    verifierTrust: read("state/verifier-root.pem"),
  });
  assert.equal(pending.disclosure.verifier, payload.client_id);
  const form = await openid4vp.toForm(await pending.finish());
  assert.deepEqual(Object.keys((await openid4vp.check(form.toString(), both)).credentials).sort(), [
    "again",
    "licence",
  ]);
});

// The holder's wallet. It is given a link, and sends nothing but a proof or a refusal.

import { openid4vp, RejectedError } from "/heirloom/index.js";

/** @typedef {{uri: string, response: openid4vp.Response}} Answer */

/** @type {Record<string, string>} */
const LABELS = {
  given_name: "Given name",
  family_name: "Family name",
  birth_date: "Birth date",
  document_number: "Number",
  resident_address: "Address",
  issuing_country: "Country code",
};
/** What each card prints, in the order of `LABELS`. @type {Record<string, string[]>} */
const PRINTED = {
  adult: ["Specimen", "Sample", "1990-04-12", "X0000001", "1 Example Street", "US"],
  minor: ["Specimen", "Sample", "2019-09-30", "X0000002", "1 Example Street", "US"],
  revoked: ["Specimen", "Sample", "1984-11-05", "X0000003", "1 Example Street", "US"],
};
const NEVER_SHOWN = ["Issuer’s signature", "Device key", "Place in the status list"];
/** Plainer words for the library's. Any other line is shown as it is. @type {[RegExp, string][]} */
const PLAIN = [
  [/^"[\w.]+"\.birth_date <= "(.+)"$/, "Born on or before $1"],
  [/^valid at (.+)T(\d\d:\d\d):00Z$/, "Valid at $1 $2 UTC, to the minute"],
  [/^signed at or after (.+)T00:00:00Z$/, "Issued on or after $1"],
  [/^the holder's .+ key signed the session transcript$/, "Presented by the device it is bound to"],
  [/^the issuer is under a root, by a chain that is shown.*/, "The issuer’s certificate"],
  [/^not revoked, says the one status list.*/, "Not revoked, by its issuer’s status list"],
  [/.* does not meet .*birth_date <= "(.+)"$/, "Its holder was born after $1."],
  [/.* the credential is revoked or suspended.*/, "Its issuer has revoked or suspended it."],
];

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Strings become text nodes. @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {string} line */
function plain(line) {
  const rule = PLAIN.find(([pattern]) => pattern.test(line));
  return rule ? line.replace(...rule) : line;
}

/** @param {string} name */
async function read(name) {
  const answer = await fetch(`/specimens/${name}`).catch(() => undefined);
  if (!answer?.ok) throw new Error("The specimen could not be loaded from the server.");
  return await answer.arrayBuffer();
}

/** @param {Answer} answer */
export async function post({ uri, response }) {
  const body = await openid4vp.toForm(response);
  const reply = await fetch(uri, { method: "POST", body }).catch(() => undefined);
  if (!reply) return { status: 0, text: "The server cannot be reached." };
  const { error_description = "" } = await reply.json().catch(() => ({}));
  return { status: reply.status, text: String(error_description) };
}

/** @param {string} specimen */
function print(specimen) {
  const fields = Object.values(LABELS).map((label, at) =>
    make("div", make("dt", label), make("dd", PRINTED[specimen]?.[at] ?? "")),
  );
  part("fields").replaceChildren(...fields);
  part("wallet").dataset.specimen = specimen;
}

/** @param {openid4vp.ResponseDisclosure} disclosure */
function list({ audience, credentials }) {
  const all = Object.values(credentials).flat();
  const claims = all.flatMap((own) => own.claims);
  const names = claims.map(({ path }) => String(path.at(-1)));
  const proves = all.flatMap((own) => own.proves);
  const kinds = all.map(({ format, alg, size_classes }) => {
    const sizes = size_classes?.map((own) => `at most ${own.bytes} bytes`) ?? [];
    return `Its kind: ${[format, alg, ...sizes].filter(Boolean).join(", ")}`;
  });
  const values = claims.map(({ value }, at) => {
    const name = names[at] ?? "";
    return make("li", `${LABELS[name] ?? name}: `, make("strong", String(value)));
  });
  // The issuer's certificate has its country.
  const rest = Object.entries(LABELS).flatMap(([name, label]) =>
    [...names, "issuing_country"].includes(name) ? [] : label,
  );
  const item = (/** @type {string} */ text) => make("li", text);
  part("shown").replaceChildren(...values, ...[...proves.map(plain), ...kinds].map(item));
  part("unshown").replaceChildren(...[...rest, ...NEVER_SHOWN].map(item));
  part("statement").textContent = [`for ${audience}`, ...proves].join("\n");
  part("shown-title").textContent = "Will be disclosed";
  part("disclosure").hidden = false;
}

/**
 * Shows a step, with the buttons that `actions` names.
 * @type {(tone: string, title: string, note: string, actions?: Record<string, () => void>) => void}
 */
function say(tone, title, note, actions = {}) {
  part("step").dataset.tone = tone;
  part("step-title").textContent = title;
  part("step-note").textContent = note;
  part("progress").hidden = true;
  for (const id of ["decline", "approve", "resend"]) {
    if (part(id) === document.activeElement) part("step-title").focus();
    part(id).hidden = !actions[id];
    part(id).onclick = actions[id] ?? null;
  }
}

/**
 * @param {(answer: Answer) => void} onProof Called with each proof that the shop has accepted.
 * @returns {(link: string) => void} Opens a request.
 */
export function openWallet(onProof) {
  let specimen = "adult";
  /** The request that is not answered yet. @type {string | undefined} */
  let open;
  /** Ends when another request or licence takes the screen. */
  let turn = new AbortController();

  /** @param {string} request */
  async function review(request) {
    turn.abort();
    turn = new AbortController();
    const { signal } = turn;
    let uri = "";
    /** @type {typeof say} */
    const show = (...step) => void (signal.aborted || say(...step));
    const fail = (/** @type {Error} */ error) =>
      show("bad", "Something went wrong", error.message, uri ? { decline } : {});

    /** @type {(response: openid4vp.Response, seconds?: string) => Promise<void>} */
    async function send(response, seconds) {
      if (signal.aborted) return;
      show("busy", "Sending", "Waiting for the shop’s server.");
      const { status, text } = await post({ uri, response });
      if (signal.aborted) return;
      if (status === 0 || status === 429 || status >= 500) {
        const resend = () => send(response, seconds).catch(fail);
        show("bad", "Not delivered", status ? "The server is busy." : text, { resend });
      } else if (status === 404) show("bad", "Too late", "The request has expired.");
      else if (status !== 200) show("bad", "Not accepted", text);
      else if (!seconds) show("plain", "Declined", "The shop was told no, and not why.");
      else {
        show("good", `Proved in ${seconds} s`, "The licence never left this wallet.");
        part("shown-title").textContent = "Disclosed";
        onProof({ uri, response });
      }
    }

    function decline() {
      open = undefined;
      part("disclosure").hidden = true;
      show("busy", "Declining", "");
      openid4vp.decline(request).then(send).catch(fail);
    }

    /** @param {openid4vp.PendingResponse} pending */
    async function prove(pending) {
      open = undefined;
      show("busy", "Making the proof", "In this browser, with nothing sent yet.");
      part("specimens").toggleAttribute("disabled", true);
      const onProgress = (/** @type {string} */ phase) =>
        signal.aborted || Object.assign(part("progress"), { hidden: false, textContent: phase });
      const started = performance.now();
      try {
        const response = await pending.finish({ onProgress });
        await send(response, ((performance.now() - started) / 1000).toFixed(1));
      } finally {
        part("specimens").toggleAttribute("disabled", false);
      }
    }

    part("disclosure").hidden = true;
    show("busy", "Reading the request", "");
    try {
      const target = new URL((await openid4vp.inspect(request)).response_uri ?? "");
      // The page's content security policy lets it post nowhere else.
      if (target.origin !== location.origin) throw new Error(`Open this page at ${target.origin}.`);
      uri = target.href;
      const [credential, trust, status, holderKey] = await Promise.all([
        read(`${specimen}.mdoc`),
        read("root.pem"),
        read("status.jwt"),
        read("holder.jwk"),
      ]);
      const pending = await openid4vp.beginResponse({
        request,
        credential,
        trust,
        status,
        holderKey,
      });
      if (signal.aborted) return pending.cancel();
      signal.addEventListener("abort", pending.cancel);
      list(pending.disclosure);
      const approve = () => prove(pending).catch(fail);
      show("ask", "Share with this shop?", `${target.host} asks for a proof.`, {
        approve,
        decline,
      });
    } catch (error) {
      if (!(error instanceof RejectedError)) return fail(/** @type {Error} */ (error));
      // The holder sends the refusal, because an instant one would tell the shop why.
      const note = `${plain(error.message)} Only you see this: the shop will learn only that you declined.`;
      show("bad", "This licence cannot prove it", note, { decline });
    }
  }

  print(specimen);
  part("specimens").addEventListener("change", ({ target }) => {
    specimen = /** @type {HTMLInputElement} */ (target).value;
    print(specimen);
    if (open) return review(open);
    if (!part("resend").hidden) return;
    part("disclosure").hidden = true;
    say("plain", "No request yet", "Buy the wine to try this licence.");
  });
  return (link) => {
    open = link;
    const reveal = () => part("wallet").scrollIntoView({ block: "nearest" });
    review(link).then(reveal);
    part("step-title").focus({ preventScroll: true });
    reveal();
  };
}

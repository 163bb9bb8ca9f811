// The relying party's page. It gives out a link, and hears the verdict from its own server.

/**
 * @typedef {{id: string, secret: string, link: string, qr_code: string | null}} Order
 * @typedef {object} Result
 * @property {"pending" | "verified" | "declined" | "rejected"} status
 * @property {number} check_ms
 * @property {number} response_bytes
 * @property {import("/heirloom/index.js").openid4vp.CheckedResponse["credentials"]} [credentials]
 * @property {string} [error]
 */

const POLL_MS = 400;
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A failure that waiting does not mend. */
class Refused extends Error {}

/** @type {(path: string, options: RequestInit) => Promise<unknown>} */
async function call(path, options) {
  const answer = await fetch(path, options).catch(() => undefined);
  if (!answer) throw new Error("The server cannot be reached.");
  if (answer.ok) return await answer.json();
  if (answer.status === 429 || answer.status >= 500) throw new Error("The server is busy.");
  if (answer.status === 404) throw new Refused("The order has expired. Start another.");
  throw new Refused(`The server refused: ${(await answer.json()).error_description}`);
}

export const newOrder = () =>
  /** @type {Promise<Order>} */ (call("/shop/orders", { method: "POST" }));

export const resultOf = (/** @type {Order} */ { id, secret }) =>
  /** @type {Promise<Result>} */ (
    call(`/shop/orders/${id}`, { headers: { "Heirloom-Secret": secret } })
  );

/** @type {(tone: string, verdict: string, note: string) => void} */
function say(tone, verdict, note) {
  part("till").dataset.tone = tone;
  // A live region repeats whatever is written to it.
  if (part("verdict").textContent !== verdict) part("verdict").textContent = verdict;
  if (part("verdict-note").textContent !== note) part("verdict-note").textContent = note;
}

/** @param {Result} result */
function announce({ status, credentials, error, check_ms, response_bytes }) {
  if (status === "verified") {
    say("good", "Age verified", "18 or over, with a licence that is genuine and not revoked.");
    part("given-name").textContent = String(credentials?.licence?.[0]?.claims[0]?.value);
    part("check-time").textContent = `${check_ms} ms`;
    part("size").textContent = `${(response_bytes / 1000).toFixed(1)} kB`;
    part("figures").hidden = false;
  } else if (status === "declined") {
    const note = "That is all the shop learns. Unwilling, under age and revoked look the same.";
    say("plain", "Declined", note);
  } else say("bad", "Rejected", String(error));
}

/** @param {(link: string) => void} onLink Called with each new order's link. */
export function openShop(onLink) {
  let latest = 0;
  part("buy").addEventListener("click", async () => {
    const turn = ++latest;
    part("figures").hidden = part("request").hidden = true;
    try {
      const order = await newOrder();
      if (turn !== latest) return;
      const image = `data:image/svg+xml,${encodeURIComponent(order.qr_code ?? "")}`;
      part("qr-code").setAttribute("src", image);
      part("qr-code").hidden = !order.qr_code;
      part("link").textContent = order.link;
      part("request").hidden = false;
      onLink(order.link);
      for (;;) {
        const result = await resultOf(order).catch((/** @type {Error} */ error) => error);
        if (turn !== latest) return;
        if (result instanceof Refused) throw result;
        if (result instanceof Error) say("busy", "Still trying", result.message);
        else if (result.status === "pending")
          say("busy", "Waiting for your wallet", "The shop knows nothing about you yet.");
        else {
          announce(result);
          break;
        }
        await new Promise((wake) => setTimeout(wake, POLL_MS));
      }
    } catch (error) {
      if (turn !== latest) return;
      part("request").hidden = true;
      say("bad", "No sale", /** @type {Error} */ (error).message);
    }
    part("verdict").focus({ preventScroll: true });
    part("till").scrollIntoView({ block: "nearest" });
  });
}

// Carries the shop's link to the wallet, as a QR code would, and plays one who copies a proof.

import { newOrder, openShop, resultOf } from "./shop.js";
import { openWallet, post } from "./wallet.js";

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {import("./wallet.js").Answer} copied */
async function replay({ uri, response }) {
  // A later run detaches this list, so that two never mix.
  const attempts = document.createElement("dl");
  part("attempts").replaceChildren(attempts);
  /** @type {(title: string, text: string) => void} */
  const report = (title, text) =>
    attempts.append(
      Object.assign(document.createElement("dt"), { textContent: title }),
      Object.assign(document.createElement("dd"), { textContent: text }),
    );
  try {
    const again = await post({ uri, response });
    if (!again.status) throw new Error(again.text);
    report(`Sent again to the same order: HTTP ${again.status}`, again.text);
    const order = await newOrder();
    const moved = await post({ uri, response: { ...response, state: order.id } });
    if (!moved.status) throw new Error(moved.text);
    const { status } = await resultOf(order);
    report(`Sent to a fresh order: HTTP ${moved.status}, ${status}`, moved.text);
  } catch (error) {
    report("The replay did not finish", /** @type {Error} */ (error).message);
  }
}

const receive = openWallet((answer) => {
  part("replay").onclick = () => replay(answer);
  part("thief").hidden = false;
});

openShop((link) => {
  part("thief").hidden = true;
  part("attempts").replaceChildren();
  receive(link);
});

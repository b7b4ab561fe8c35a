// The token or admin key: asked for when a request is refused, and kept for as long as this tab.

import { field, form } from "./actions.js";
import { h } from "./dom.js";

const STORED = "secret";

/** A header holds bytes, written as one character each. @param {string} text */
const asHeader = (text) => String.fromCharCode(...new TextEncoder().encode(text));

export class Access {
  /** @type {Promise<void> | null} */
  asking = null;

  // `probe` is an address that answers 401 without the right secret.
  /** @param {{ name: string, hint: string, header: string, prefix?: string, probe: string }} scheme */
  constructor(scheme) {
    this.scheme = scheme;
  }

  get hasSecret() {
    return sessionStorage.getItem(STORED) !== null;
  }

  get headers() {
    return this.#headersFor(sessionStorage.getItem(STORED));
  }

  /** Hides the dashboard, with whatever is typed in it, until the secret is right. */
  ask() {
    const { name, hint, probe } = this.scheme;
    this.asking ??= new Promise((resolve) => {
      const input = h("input", { type: "password", name: "secret", required: true });
      const problem = h("p.problem", { role: "alert" });
      const check = async () => {
        const secret = input.value.trim();
        const response = await fetch(probe, { headers: this.#headersFor(secret), cache: "no-store" });
        if (!response.ok) {
          problem.textContent = response.status === 401 ? `That is not the ${name}.` : response.statusText;
          return input.select();
        }
        sessionStorage.setItem(STORED, secret);
        overlay.remove();
        this.asking = null;
        resolve();
      };
      const label = h("h2", `Enter the ${name}`);
      const overlay = h("div.gate", form("panel", "Sign in", check, field(label, input, hint), problem));
      document.body.append(overlay);
      input.focus();
    });
    return this.asking;
  }

  /** @param {string | null} secret */
  #headersFor(secret) {
    const { header, prefix = "" } = this.scheme;
    return secret ? { [header]: asHeader(prefix + secret) } : {};
  }
}

// The token or admin key: asked for when a request is refused, and kept for as long as this tab.

import { field, form } from "./actions.js";
import { h } from "./dom.js";

const STORED = "secret";

/** A header holds bytes, written as one character each. */
const asHeader = (text) => String.fromCharCode(...new TextEncoder().encode(text));

export class Access {
  asking = null;

  /** `probe` is an address that answers 401 without the right secret. */
  constructor({ name, hint, header, prefix = "", probe }) {
    Object.assign(this, { name, hint, header, prefix, probe });
  }

  get hasSecret() {
    return sessionStorage.getItem(STORED) !== null;
  }

  get headers() {
    return this.#headersFor(sessionStorage.getItem(STORED));
  }

  /** Hides the dashboard, with whatever is typed in it, until the secret is right. */
  ask() {
    this.asking ??= new Promise((resolve) => {
      const input = h("input", { type: "password", name: "secret", required: true });
      const problem = h("p.problem", { role: "alert" });
      const check = async () => {
        const secret = input.value.trim();
        const response = await fetch(this.probe, { headers: this.#headersFor(secret), cache: "no-store" });
        if (!response.ok) {
          problem.textContent = response.status === 401 ? `That is not the ${this.name}.` : response.statusText;
          return input.select();
        }
        sessionStorage.setItem(STORED, secret);
        gate.remove();
        this.asking = null;
        resolve();
      };
      const label = h("h2", `Enter the ${this.name}`);
      const gate = h("div.gate", form("panel", "Sign in", check, field(label, input, this.hint), problem));
      document.body.append(gate);
      input.focus();
    });
    return this.asking;
  }

  #headersFor(secret) {
    return secret ? { [this.header]: asHeader(this.prefix + secret) } : {};
  }
}

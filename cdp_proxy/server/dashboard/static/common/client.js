// A daemon, a relay, or a machine on a relay: a base URL and the header that lets us in.

export class Client {
  /** @param {string} base @param {import("./access.js").Access} access */
  constructor(base, access) {
    this.base = base;
    this.access = access;
  }

  /** @param {string} path */
  at(path) {
    return new Client(this.base + path, this.access);
  }

  /** Any status is returned; a 401 also asks for sign-in. @param {string} path @param {ApiOptions} options */
  async send(path, { query = {}, headers, ...options } = {}) {
    if (this.access.asking) throw new Error("Sign in first.");
    const search = new URLSearchParams(query).toString();
    const response = await fetch(this.base + path + (search && `?${search}`), {
      ...options,
      headers: { ...headers, ...this.access.headers },
      cache: "no-store", // or equal requests from several dashboards would queue behind one another
    }).catch((cause) => {
      throw options.signal?.aborted ? cause : new Error("There was no answer.", { cause });
    });
    if (response.status === 401) this.access.ask();
    return response;
  }

  /** Throws the reply's error, with its `code` and `next`. @param {string} path @param {ApiOptions} [options] */
  async require(path, options) {
    const response = await this.send(path, options);
    if (response.ok) return response;
    const { error, code, next } = await response.json().catch(() => ({}));
    throw Object.assign(new Error(error ?? `The answer was HTTP ${response.status}.`), { code, next });
  }

  /** @param {string} path */
  async get(path) {
    return (await this.require(path)).json();
  }

  /** @param {string} path @param {ApiOptions["query"]} [query] @param {string} [body] */
  async post(path, query, body) {
    return (await this.require(path, { method: "POST", query, body })).json();
  }
}

// Whether a wait's condition holds. It may be given as a function, and may be asynchronous.
export default async function (condition) {
  return Boolean(await (typeof condition === "function" ? condition() : condition));
}

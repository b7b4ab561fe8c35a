/** Whether a wait's condition holds. It may be a function, and may be asynchronous. @param {unknown} condition */
export default async function (condition) {
  return Boolean(await (typeof condition === "function" ? condition() : condition));
}

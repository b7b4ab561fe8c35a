// The one script that runs in the page's own world. A print dialog blocks its tab, and the protocol can neither
// see nor answer it, so guard_tab.js gets the chance to call it off.
export default function () {
  const allowed = () => dispatchEvent(new Event("cdp-proxy-print", { cancelable: true }));
  window.print = new Proxy(window.print, { apply: (print) => (allowed() ? print.call(window) : undefined) });
}

// chrome://version fills in its paths a moment after it loads.
export default function () {
  return new Promise((resolve) => {
    const check = () => {
      const cell = document.getElementById("profile_path");
      const path = cell?.textContent.trim();
      if (path || (!cell && document.readyState === "complete")) resolve(path ?? "");
    };
    new MutationObserver(check).observe(document, { subtree: true, childList: true, characterData: true });
    addEventListener("load", check);
    check();
  });
}

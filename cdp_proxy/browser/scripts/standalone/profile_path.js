// chrome://version fills in its paths a moment after it loads.
export default function () {
  return new Promise((resolve) => {
    const look = () => {
      const cell = document.getElementById("profile_path");
      const path = cell?.textContent.trim();
      if (path || (!cell && document.readyState === "complete")) resolve(path ?? "");
    };
    new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true });
    addEventListener("load", look);
    look();
  });
}

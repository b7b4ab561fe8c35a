import { basicSetup, EditorView } from "codemirror";
import Quill from "quill";
import "quill/dist/quill.snow.css";

window.quill = new Quill("#quill", { theme: "snow" });
window.codemirror = new EditorView({
  doc: "old code\nsecond line",
  extensions: [basicSetup, EditorView.contentAttributes.of({ "aria-label": "Code" })],
  parent: document.getElementById("codemirror"),
});

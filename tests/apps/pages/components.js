import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/details/details.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/components/textarea/textarea.js";

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const order = Object.fromEntries(new FormData(event.target));
  document.getElementById("result").textContent = `Ordered ${JSON.stringify(order)}`;
  parent.postMessage(order, "*");
});

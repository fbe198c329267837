// Which room is shown, by the part of the address after the #.

import { labRoom } from "./lab.js";
import { tableRoom } from "./table.js";

let leave = () => {};

function enter() {
  const [name, run] = location.hash.slice(1).split("/");
  const inLab = name === "lab";
  leave();
  for (const box of document.querySelectorAll("dialog")) box.close();
  for (const link of document.querySelectorAll(".top nav a"))
    link.ariaCurrent = link.hash === (inLab ? "#lab" : "#table") ? "page" : null;
  document.title = `${inLab ? "Lab" : "Table"} · Upcard`;
  document.activeElement.blur();
  leave = (inLab ? labRoom : tableRoom)(document.getElementById("room"), run && decodeURIComponent(run));
}

window.addEventListener("hashchange", enter);
enter();

// Nobody scrolls a television: each half of the shared screen takes the largest type that fits.
import { actions, all, on } from "./dom.js";

function fit() {
  for (const box of all("[data-fit]")) {
    let scale = 1.3;
    do box.style.setProperty("--fit", scale);
    while (box.scrollHeight > box.clientHeight && (scale *= 0.93) > 0.3);
  }
}

actions.fullscreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
on("live", fit);
addEventListener("resize", fit);

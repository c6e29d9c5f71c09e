// Light or dark, and the style sheet's colours for those who draw on a canvas.

import { thisBrowser } from "../wire/memory.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const colours = new Map();

/** It sends `change`. */
export const theme = new EventTarget();

/** The colour that `--name` in style/theme.css has now. */
export function colour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name);
}

let family;

export function font(pixels) {
  family ??= getComputedStyle(document.body).fontFamily;
  return `700 ${pixels}px ${family}`;
}

const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

export function switchTheme() {
  const other = root.dataset.theme === "dark" ? "light" : "dark";
  thisBrowser.set("theme", other === systemTheme() ? undefined : other);
  apply();
}

function apply() {
  root.dataset.theme = thisBrowser.get("theme") ?? systemTheme();
  colours.clear();
  theme.dispatchEvent(new Event("change"));
}

systemIsDark.addEventListener("change", apply);
apply();

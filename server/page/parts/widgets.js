// Buttons, fields and the other small parts that every screen uses.

import { Refusal } from "../wire/refusal.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { telling } from "./toasts.js";
import { number } from "./words.js";

/** It is busy, and deaf, until `action` is done or its refusal is shown. `kind` is a class. */
export function button(label, picture, action, kind) {
  const onclick = async (event) => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await telling(action)(event);
    } finally {
      element.ariaBusy = null;
    }
  };
  const spec = kind ? `button.${kind}` : "button";
  const element = h(spec, { type: "button", onclick }, picture && icon(picture), label);
  return element;
}

/** The tip of a control that a key works too. */
export const withKey = (label, key) => `${label} (key: ${key})`;

export function iconButton(label, picture, action, key) {
  const attributes = {
    type: "button",
    title: key ? withKey(label, key) : label,
    "aria-label": label,
    onclick: telling(action),
  };
  return h("button.square", attributes, icon(picture));
}

/** A command, with a button that copies it. Plain HTTP has no navigator.clipboard. */
export function commandLine(text) {
  const code = h("code", text);
  const copy = iconButton("Copy", "copy", () => {
    getSelection().selectAllChildren(code);
    if (document.execCommand("copy")) copy.replaceChildren(icon("tick"));
  });
  return h(".command", code, copy);
}

export const link = (label, picture, href, kind) =>
  h(kind ? `a.button.${kind}` : "a.button", { href }, picture && icon(picture), label);

export const field = (label, input) => h("label.field", h("span", label), input);

export const tickBox = (label, name, checked) =>
  h("label.tick-box", h("input", { type: "checkbox", name, checked }), label);

export const numberInput = (attributes) =>
  h("input", { type: "number", required: true, ...attributes });

export const seedInput = (value) =>
  numberInput({
    value,
    name: "seed",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    required: false,
    placeholder: "random",
  });

export const options = (names, chosen) =>
  names.map((name) => h("option", { value: name, selected: name === chosen }, name));

/** The mazes that `list` offers: those with names, and the kinds that are generated. */
export const mazeOptions = ({ mazes, kinds }, chosen) => [
  options(mazes, chosen),
  h("optgroup", { label: "A new one each round" }, options(kinds, chosen)),
];

const labelOf = (input) => input.closest("label").firstChild.textContent;

/** A number is a number, and nothing is undefined. A value that will not do is refused. */
export function valueIn(input) {
  if (!input.validity.valid)
    throw new Refusal("bad_request", `“${labelOf(input)}” ${needOf(input)}.`);
  if (input.type === "checkbox") return input.checked;
  if (input.value === "") return undefined;
  if (input.type === "file") return input.files[0];
  return input.type === "number" ? input.valueAsNumber : input.value;
}

function needOf({ type, step, min, max }) {
  if (type !== "number") return "must be filled in";
  const range = max ? ` from ${min} to ${number(Number(max))}` : min && `, ${min} or more`;
  return `takes a ${step === "any" ? "number" : "whole number"}${range}`;
}

/** A form's values by name. */
export function valuesOf(form) {
  const inputs = [...form.elements].filter((input) => input.name && !input.disabled);
  return Object.fromEntries(inputs.map((input) => [input.name, valueIn(input)]));
}

export const panel = (kind, title, ...children) =>
  h(`section.panel.${kind}`, { "aria-label": title }, h("h2", title), children);

const STATES = { waiting: "waiting", running: "play", paused: "pause", over: "start" };

export const stateChip = (state) => h(`span.chip.${state}`, icon(STATES[state]), state);

/** Fills a screen that has nothing else to show. */
export const sign = (picture, title, text, ...actions) =>
  h(".sign", icon(picture), h("h1", title), h("p", text), h(".actions", actions));

/** A list of [term, value]. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

/** One large figure, for the back of the room. */
export const gauge = (label, ...figures) =>
  h(".gauge", { role: "group", "aria-label": label }, h("small", label), h(".figures", figures));

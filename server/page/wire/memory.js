// What the browser keeps for us. Where storage is full or forbidden, it lasts until a reload.

class Memory {
  #storage;
  #unstored = new Map();

  constructor(storage) {
    this.#storage = storage;
  }

  get(name) {
    if (this.#unstored.has(name)) return this.#unstored.get(name);
    try {
      return JSON.parse(window[this.#storage].getItem(name)) ?? undefined;
    } catch {
      return undefined;
    }
  }

  names() {
    try {
      return [...new Set([...Object.keys(window[this.#storage]), ...this.#unstored.keys()])];
    } catch {
      return [...this.#unstored.keys()];
    }
  }

  /** `undefined` forgets it. Returns whether it will outlast a reload. */
  set(name, value) {
    this.#unstored.delete(name);
    try {
      if (value === undefined) window[this.#storage].removeItem(name);
      else window[this.#storage].setItem(name, JSON.stringify(value));
    } catch {
      this.#unstored.set(name, value);
    }
    return !this.#unstored.has(name);
  }
}

/** For secrets: they go when the tab is closed. */
export const thisTab = new Memory("sessionStorage");
export const thisBrowser = new Memory("localStorage");

/** What this tab holds of one match: its `token` and `watchToken`, a hunter's `seat` and `log`. */
export const heldOf = (match) => thisTab.get("matches")?.[match] ?? {};

export function hold(match, fields) {
  thisTab.set("matches", { ...thisTab.get("matches"), [match]: { ...heldOf(match), ...fields } });
}

/** A server that has been started again gives the old names to strangers' matches. */
export function meetServer(instance) {
  if (instance !== thisTab.get("instance")) thisTab.set("matches", undefined);
  thisTab.set("instance", instance);
}

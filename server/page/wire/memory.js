// What the browser keeps for us. Where storage is full or forbidden, it lasts until a reload.

class Memory {
  #storage;
  #values = new Map();

  constructor(storage) {
    this.#storage = storage;
  }

  get(name) {
    if (this.#values.has(name)) return this.#values.get(name);
    try {
      return JSON.parse(window[this.#storage].getItem(name)) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** `undefined` forgets it. */
  set(name, value) {
    this.#values.set(name, value);
    try {
      if (value === undefined) window[this.#storage].removeItem(name);
      else window[this.#storage].setItem(name, JSON.stringify(value));
    } catch {
      // It is still in #values.
    }
  }
}

/** For secrets: they go when the tab is closed. */
export const thisTab = new Memory("sessionStorage");
export const thisBrowser = new Memory("localStorage");

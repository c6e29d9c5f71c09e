// Keeps one match's view current, across lost connections.

import { hold } from "./memory.js";
import { Refusal, refusalOf } from "./refusal.js";
import { askAbout, server } from "./server.js";
import { forgetTokens, tokenFor } from "./tokens.js";
import { patched } from "./view.js";

// A sealed match may open again, and does not say so.
const KNOCK_MS = 3000;

export class Watch {
  view = null;
  /** Whether our token controls the match. */
  owner = false;
  /** What only an owner is told: the match's `key` and `seed`. */
  secrets = {};
  #knock;
  #signal;
  #audience;

  /** The audience has `show(view)` and `refuse(refusal)`, and may have `complain(sentence)`. */
  constructor(match, signal, audience) {
    this.match = match;
    this.#signal = signal;
    this.#audience = audience;
    server.addEventListener("news", ({ detail }) => this.#hear(detail), { signal });
    server.whenOnline(signal, () => this.refresh());
    signal.addEventListener("abort", () => server.ask("unwatch").catch(refusalOf));
  }

  async refresh() {
    if (this.#signal.aborted) return;
    clearTimeout(this.#knock);
    const token = tokenFor(this.match);
    try {
      const { view, owner, watch_token, key, seed } = await askAbout(this.match, "watch");
      if (this.#signal.aborted) return;
      [this.owner, this.secrets] = [owner, { key, seed }];
      if (owner) hold(this.match, { watchToken: watch_token });
      this.#show(view);
    } catch (error) {
      if (refusalOf(error).code === "offline" || this.#signal.aborted) return;
      if (["forbidden", "bad_request"].includes(error.code)) forgetTokens(this.match);
      if (tokenFor(this.match) === token) {
        this.#end(error);
      } else {
        this.#audience.complain?.(error.message);
        await this.refresh();
      }
    }
  }

  #hear(news) {
    if (news.match !== this.match || !this.view) return;
    if (news.event === "view") this.#show(news.view);
    else if (news.event === "patch") this.#show(patched(this.view, news.patch));
    else if (news.event === "closed") {
      this.#end(new Refusal(news.sealed ? "forbidden" : "closed", news.message));
    }
  }

  #show(view) {
    this.view = view;
    this.#audience.show(view);
  }

  #end(refusal) {
    this.owner = false;
    if (refusal.code === "forbidden") this.#knock = setTimeout(() => this.refresh(), KNOCK_MS);
    this.#audience.refuse(refusal);
  }
}

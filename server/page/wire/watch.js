// Keeps one match's view current, across lost connections.

import { Refusal, refusalOf } from "./refusal.js";
import { askAbout, server } from "./server.js";
import { forgetTokens, keepWatchToken, tokenFor } from "./tokens.js";
import { patched } from "./view.js";

export class Watch {
  view = null;
  /** Whether our token controls the match. */
  owner = false;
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
    const token = tokenFor(this.match);
    try {
      const { view, owner, watch_token } = await askAbout(this.match, "watch");
      if (this.#signal.aborted) return;
      this.owner = owner;
      keepWatchToken(this.match, watch_token);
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
    else if (news.event === "closed") this.#end(new Refusal("closed", news.message));
  }

  #show(view) {
    this.view = view;
    this.#audience.show(view);
  }

  #end(refusal) {
    this.owner = false;
    this.#audience.refuse(refusal);
  }
}

// The draft of one `{% form_draft %}`. It outlives its form, which htmx may draw many times.

import { forget, keep, newTab, send } from "./kept-drafts.js";

const PAUSE = 1_000;
const RETRY = 10_000;

export class TouchedDraft {
  tab = newTab();
  text = "";
  stamp = 0;
  savedStamp = 0;
  sentStamp = -1;

  /** `origin` is the version of the stored draft that this one goes on from. */
  constructor(key, owner, origin, fields) {
    Object.assign(this, { key, owner, origin, fields: fields ?? {} });
  }

  get isSaved() {
    return this.stamp <= this.savedStamp;
  }

  snapshot() {
    const { owner, stamp, text } = this;
    const slot = { draft_key: this.key, draft_tab: this.tab, draft_origin: this.origin };
    const fields = JSON.stringify(this.fields);
    return { ...slot, draft_base: "", draft_field: "", owner, stamp, text, fields };
  }

  change(fields, text) {
    const merged = { ...this.fields, ...fields };
    if (JSON.stringify(merged) === JSON.stringify(this.fields)) return;
    Object.assign(this, { fields: merged, text, stamp: Math.max(this.stamp + 1, Date.now()) });
    keep(this.snapshot());
    this.saveIn(PAUSE);
  }

  saveIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  async save() {
    if (this.isSaved) return;
    const draft = this.snapshot();
    const { state } = await send(draft);
    if (state === "away" || state === "signed-out") return this.saveIn(RETRY);
    if (state === "sent" && draft.draft_tab === this.tab && this.stamp > this.sentStamp) {
      // What was filled in after the sending is a new draft.
      this.tab = newTab();
      return this.save();
    }
    this.savedStamp = Math.max(this.savedStamp, draft.stamp);
  }

  /** The form's write is done, and the site has closed its copy. */
  close() {
    forget(this.snapshot());
    this.savedStamp = this.sentStamp = Infinity;
  }
}

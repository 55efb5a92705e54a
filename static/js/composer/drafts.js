// Saves the text as it is typed: in this browser at once, and on the site after a pause.

import { forget, keep, leftBehind, post, send } from "../kept-drafts.js";
import { insertBlock, replace } from "./editing.js";

const PAUSE = 1_000;
const LONGEST_WAIT = 8_000;
const RETRY = 10_000;
const TROUBLE = {
  away: "The site cannot be reached.",
  "signed-out": "You are signed out. Sign in from another tab, and carry on here.",
  foreign: "Someone else has signed in on this browser, so this draft is not being saved.",
};

const newTab = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export function saveDrafts(root, box) {
  const fields = Object.fromEntries(
    [...root.querySelectorAll("[name^=draft_]")].map((field) => [field.name, field]),
  );
  const [saved, trouble, others] = ["saved", "trouble", "others"].map((part) =>
    root.querySelector(`.composer-${part}`),
  );
  const watching = new AbortController();
  let stamp = 0;
  let savedStamp = 0;
  let sentStamp = -1;
  let isKept = true;
  let timer = null;
  let waitingSince = 0;
  let shownOthers = null;

  // Back and Duplicate show one page twice, and each must have a draft of its own.
  if (!("sentBack" in root.dataset)) fields.draft_tab.value = newTab();

  function snapshot() {
    const slot = Object.fromEntries(Object.values(fields).map((one) => [one.name, one.value]));
    return { ...slot, owner: root.dataset.owner, stamp, text: box.value };
  }

  function changed() {
    stamp = Math.max(stamp + 1, Date.now());
    isKept = keep(snapshot());
    saved.textContent = "";
    waitingSince ||= Date.now();
    later(Date.now() - waitingSince > LONGEST_WAIT ? 0 : PAUSE);
  }

  function later(delay) {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  async function save() {
    clearTimeout(timer);
    waitingSince = 0;
    if (!box.isConnected) watching.abort();
    const draft = snapshot();
    const answer = await send(draft);
    if (!box.isConnected || draft.draft_tab !== fields.draft_tab.value) return;
    if (answer.others !== undefined) return accepted(draft, answer);
    if (stamp === savedStamp) return;
    const isHere = isKept && answer.state !== "foreign";
    const where = isHere ? "Your draft is kept on this device." : "Copy your text before you leave.";
    trouble.textContent = `${answer.cause ?? TROUBLE[answer.state]} ${where}`;
    if (answer.state === "away" || answer.state === "signed-out") later(RETRY);
  }

  function accepted(draft, answer) {
    trouble.textContent = "";
    savedStamp = Math.max(savedStamp, draft.stamp);
    if (answer.state === "sent") {
      // Words typed after the sending are a new draft. The same words are not.
      if (stamp > sentStamp) branch("");
      return;
    }
    if (stamp && draft.stamp === stamp) saved.textContent = box.value.trim() ? "Draft saved" : "";
    if (answer.others !== shownOthers) others.innerHTML = shownOthers = answer.others;
  }

  function branch(origin) {
    fields.draft_tab.value = newTab();
    fields.draft_origin.value = origin;
    changed();
  }

  const flush = () => (stamp > savedStamp ? save() : undefined);

  async function recover() {
    const startedFrom = fields.draft_origin.value.split(".")[0];
    const left = (await leftBehind).filter(
      ({ draft, state, isTaken }) =>
        !isTaken &&
        draft.owner === root.dataset.owner &&
        draft.draft_key === fields.draft_key.value &&
        ["saved", "away", "refused"].includes(state),
    );
    for (const one of left) one.isTaken = true;
    const { draft } = left.sort((a, b) => b.draft.stamp - a.draft.stamp)[0] ?? {};
    if (!draft || "sentBack" in root.dataset) return;
    const lineage = ["", draft.draft_tab, draft.draft_origin.split(".")[0]];
    const isSameText = ["", draft.draft_base].includes(fields.draft_base.value);
    if (stamp || !isSameText || !lineage.includes(startedFrom)) return save();
    box.value = draft.text;
    fields.draft_origin.value = `${draft.draft_tab}.${draft.stamp}`;
    box.dispatchEvent(new InputEvent("input", { bubbles: true }));
    if (isKept) forget(draft);
  }

  async function settleOther({ target }) {
    const choice = target.dataset.other;
    if (!choice) return;
    const other = target.closest(".other-draft");
    const text = other.querySelector(".draft-text").textContent;
    const { version } = other.dataset;
    if (choice === "add") {
      insertBlock(box, text, box.value.length);
    } else if (choice === "use") {
      // What is in the box now becomes the other draft.
      await flush();
      branch(version);
      replace(box, 0, box.value.length, text);
    } else if (confirm("Discard that draft for good?")) {
      await post("/drafts/discard/", { key: fields.draft_key.value, version }).catch(() => null);
    }
    save();
  }

  box.addEventListener("input", changed);
  box.addEventListener("blur", flush);
  others.addEventListener("click", settleOther);
  box.form?.addEventListener("submit", () => (sentStamp = stamp));
  box.form?.addEventListener("htmx:beforeRequest", () => (sentStamp = stamp));
  root.querySelector(".composer-restored button")?.addEventListener("click", ({ target }) => {
    replace(box, 0, box.value.length, target.parentElement.dataset.offered);
    target.parentElement.remove();
  });

  const { signal } = watching;
  addEventListener("online", flush, { signal });
  addEventListener("pagehide", flush, { signal });
  addEventListener("beforeunload", (event) => {
    if (!isKept && stamp > Math.max(savedStamp, sentStamp)) event.preventDefault();
  }, { signal });
  // On coming back, ask whether the writer has gone on somewhere else.
  document.addEventListener("visibilitychange", () => (document.hidden ? flush() : save()), { signal });
  recover();
}

// Saves a form as it is filled in: in this browser at once, and on the site after a pause.

import { forget, keep, leftBehind, newTab, send } from "../kept-drafts.js";

const PAUSE = 1_000;
const LONGEST_WAIT = 8_000;
const RETRY = 10_000;
const TROUBLE = {
  away: "The site cannot be reached.",
  "signed-out": "You are signed out. Sign in from another tab, and carry on here.",
  foreign: "Someone else has signed in on this browser, so this draft is not being saved.",
  overtaken: "This was carried on or sent elsewhere, so what is here is not saved. Type to keep it.",
};

/** `tools` fetches the code that puts a draft back. */
export function saveDrafts(root, tools) {
  const form = root.closest("form");
  const fields = Object.fromEntries(
    [...root.querySelectorAll("[name^=draft_]")].map((field) => [field.name, field]),
  );
  const [saved, trouble, others] = ["saved", "trouble", "others"].map((part) =>
    root.querySelector(`.composer-${part}`),
  );
  const boxes = fields.draft_field.value.split(" ").map((name) => form.elements[name]);
  const { sentBack, restored } = fields.draft_key.dataset;
  const watching = new AbortController();
  let stamp = 0;
  let savedStamp = 0;
  let sentStamp = -1;
  let isKept = true;
  let timer = null;
  let waitingSince = 0;
  let shownOthers = null;

  // Back and Duplicate show one page twice, and each must have a draft of its own.
  if (sentBack === undefined) fields.draft_tab.value = newTab();
  for (const name in JSON.parse(restored ?? "{}")) {
    form.querySelector(`details [name="${name}"]`)?.closest("details").setAttribute("open", "");
  }

  function snapshot() {
    const slot = Object.fromEntries(Object.values(fields).map((one) => [one.name, one.value]));
    const text = boxes.map((box) => box.value).filter(Boolean).join("\n\n");
    const rest = {};
    for (const [name, value] of new FormData(form)) {
      const isKept = typeof value === "string" && !/^(csrf|draft_)/.test(name);
      if (isKept && name !== slot.draft_field) (rest[name] ??= []).push(value);
    }
    return { ...slot, owner: root.dataset.owner, stamp, text, fields: JSON.stringify(rest) };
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
    if (!root.isConnected) watching.abort();
    const draft = snapshot();
    const answer = await send(draft);
    if (!root.isConnected || draft.draft_tab !== fields.draft_tab.value) return;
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
    if (draft.stamp === stamp && draft.text.trim() && answer.state === "overtaken") {
      saved.textContent = "";
      trouble.textContent = TROUBLE.overtaken;
    } else if (stamp && draft.stamp === stamp) {
      saved.textContent = draft.text.trim() ? "Draft saved" : "";
    }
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
    if (!draft || sentBack !== undefined) return;
    const lineage = ["", draft.draft_tab, draft.draft_origin.split(".")[0]];
    const isSameText = ["", draft.draft_base].includes(fields.draft_base.value);
    const code = await tools();
    if (!code || stamp || !isSameText || !lineage.includes(startedFrom)) return save();
    code.putBack(root, draft.text, JSON.parse(draft.fields ?? "null"), { quietly: true });
    fields.draft_origin.value = `${draft.draft_tab}.${draft.stamp}`;
    changed();
    if (isKept) forget(draft);
  }

  root.addEventListener("click", async ({ target }) => {
    if (target.matches("[data-other], [data-undo]")) {
      (await tools())?.choose(root, target, { changed, save, branch });
    }
  });
  form.addEventListener("input", ({ target }) => target.name && changed());
  form.addEventListener("focusout", flush);
  form.addEventListener("submit", () => (sentStamp = stamp));
  form.addEventListener("htmx:beforeRequest", () => (sentStamp = stamp));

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

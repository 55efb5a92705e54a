// The drafts of the desk's middle column, which wait in this tab while the Creator looks about.
//
// A form takes part by `data-panel-draft`, or by a box with `data-keep`. Only what the Creator has
// touched is kept, so defaults and versions are always those of the fresh page.

import "./form-drafts.js";
import { addHidden, put, unfold, valuesOf } from "./form-fields.js";

const FORMS = "form[data-panel-draft], form:has([data-keep])";
const seen = new WeakSet();
let carried = {};

const keyOf = (form) =>
  `desk:${form.dataset.panelDraft ?? form.querySelector("[data-keep]").dataset.keep}`;
const modeOf = (form) => form.dataset.panelMode ?? "only";

/** The fields that follow from one mode of a panel to another: each one's name here, and in all. */
function sharedIn(form) {
  const selectors = Object.entries(JSON.parse(form.dataset.panelShares ?? "{}"));
  const names = selectors.map(([common, selector]) => [form.querySelector(selector)?.name, common]);
  return Object.fromEntries(names.filter(([name]) => name));
}

// Storage can be full, or forbidden.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

const draftOf = (form) => stored((storage) => JSON.parse(storage.getItem(keyOf(form)))) ?? {};

function keep(form, names) {
  const [draft, shared] = [draftOf(form), sharedIn(form)];
  const always = [...form.querySelectorAll("[data-always-kept]")].map(({ name }) => name);
  for (const name of [...names, ...always]) {
    const part = (draft[shared[name] ? "shared" : modeOf(form)] ??= {});
    part[shared[name] ?? name] = valuesOf(form, name);
  }
  stored((storage) => storage.setItem(keyOf(form), JSON.stringify(draft)));
}

function keptFor(form) {
  const draft = draftOf(form);
  const fields = { ...draft[modeOf(form)] };
  for (const [name, common] of Object.entries(sharedIn(form))) {
    if (draft.shared?.[common]) fields[name] = draft.shared[common];
  }
  return fields;
}

function touched({ target }) {
  if (!target.form?.matches(FORMS) || !target.name || target.type === "search") return;
  // Typing a quantity ticks its entry too, with no event of the tick's own.
  const tick = target.closest(".pick")?.querySelector("[type=checkbox]");
  // A script may set a field beside the one that was touched.
  const before = Object.keys(keptFor(target.form));
  keep(target.form, [...before, target.name, (tick ?? target).name]);
}

function restore(form) {
  const fields = Object.entries(keptFor(form));
  if (!fields.length) return;
  const refresh = form.querySelector("[data-refresh]");
  carried = {};
  for (const [name, values] of fields) {
    const missing = put(form, name, values);
    if (missing.length) carried[name] = missing;
    unfold(form, name);
  }
  if (!refresh || !Object.keys(carried).length) return form.dispatchEvent(new Event("change"));
  // Drawing the column again would wipe out a refusal before it is read.
  if (document.querySelector("#resolution :is(.error, ul.errorlist)")) return warn(form);
  // The site has to draw an entry that was found by searching, or another Character's skills.
  for (const [name, values] of Object.entries(carried)) {
    for (const value of values) addHidden(form, name, value);
  }
  refresh.click();
}

function warn(form) {
  const note = Object.assign(document.createElement("p"), { className: "callout warning" });
  note.setAttribute("role", "status");
  note.textContent = "Part of what you had filled in could not be restored. Check before you roll.";
  form.prepend(note);
  carried = {};
}

// What the site has drawn from the form itself is the draft from now on.
function follow(form) {
  const isDrawn = ([name, values]) => values.every((one) => valuesOf(form, name).includes(one));
  if (!Object.entries(carried).every(isDrawn)) warn(form);
  carried = {};
  const names = Object.keys(keptFor(form));
  if (names.length) keep(form, names);
}

function wakeAll() {
  for (const form of document.querySelectorAll(FORMS)) {
    if (seen.has(form)) continue;
    seen.add(form);
    const box = form.querySelector("[data-keep]");
    const state = form.dataset.panelState ?? (box.value ? "sent" : "blank");
    if (state === "blank") restore(form);
    else if (state === "sent") follow(form);
  }
}

// Only a write that succeeded is redirected.
document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig, xhr } }) => {
  const { elt, path, verb } = requestConfig;
  const wasSent = verb === "post" && xhr.status === 200 && !xhr.responseURL.endsWith(path);
  if (wasSent && elt.matches(FORMS)) stored((storage) => storage.removeItem(keyOf(elt)));
});

document.addEventListener("input", touched);
document.addEventListener("change", touched);
document.addEventListener("htmx:afterSettle", wakeAll);
addEventListener("load", wakeAll);

// Keeps and restores the forms that have a `{% form_draft %}`, such as the roll panels.
//
// Only what was touched is kept, so defaults and versions are always those of the fresh page.
// A form may also have:
//   data-draft-mode     one of several layouts, each with fields of its own in the one draft
//   data-draft-shares   {name: selector} for the fields that follow from mode to mode
//   [data-always-kept]  a field that is kept along with any other
//   [data-refresh]      a button that has the site draw the form again from its values

import { addHidden, fieldsCalled, put, unfold, valuesOf } from "./form-fields.js";
import { leftBehind } from "./kept-drafts.js";
import { TouchedDraft } from "./touched-draft.js";

const MARK = "[data-form-draft]";
const LOST = "Part of what you had filled in could not be restored. Check it before you go on.";
const CHANGED =
  "An order, a sheet or a difficulty has changed since you filled this in. Check the numbers.";

const drafts = new Map();
const opened = new WeakMap();
const awake = new WeakSet();

const settingsOf = (form) => JSON.parse(form.querySelector(MARK).dataset.formDraft);
const prefixOf = (form) => `${form.dataset.draftMode ?? ""}/`;

/** What this page holds is the newest, unless the writer has since gone on somewhere else. */
function draftOf(form) {
  if (!opened.has(form)) {
    const [key, origin] = [form.elements.draft_key.value, form.elements.draft_origin.value];
    const { owner, fields } = settingsOf(form);
    const held = drafts.get(key);
    const isKnown = ["", held?.origin].includes(origin) || origin.startsWith(`${held?.tab}.`);
    if (!held?.stamp || (held.isSaved && !isKnown)) {
      drafts.set(key, new TouchedDraft(key, owner, origin, fields));
    }
    opened.set(form, drafts.get(key));
  }
  const draft = opened.get(form);
  form.elements.draft_tab.value = draft.tab;
  form.elements.draft_origin.value = draft.origin;
  return draft;
}

/** The name in the draft of each field that follows from mode to mode. */
function sharedIn(form) {
  const selectors = Object.entries(JSON.parse(form.dataset.draftShares ?? "{}"));
  const names = selectors.map(([all, selector]) => [form.querySelector(selector)?.name, `*/${all}`]);
  return Object.fromEntries(names.filter(([name]) => name));
}

// A difficulty that is not ticked may change as it likes.
const versionsIn = (form) =>
  fieldsCalled(form, "shown")
    .filter((field) => field.closest(".pick")?.querySelector(":checked") !== null)
    .map(({ value }) => value);

function keep(form, names) {
  const [shared, prefix, { box }] = [sharedIn(form), prefixOf(form), settingsOf(form)];
  const always = [...form.querySelectorAll("[data-always-kept]")].map(({ name }) => name);
  const fields = box ? {} : { [`${prefix}shown`]: versionsIn(form) };
  for (const name of [...names, ...always]) {
    fields[shared[name] ?? prefix + name] = valuesOf(form, name);
  }
  draftOf(form).change(fields, box && form.elements[box].value);
}

/** The draft's fields by their names in this form, and the versions that they rested on. */
function keptFor(form) {
  const [all, prefix] = [draftOf(form).fields, prefixOf(form)];
  const own = Object.entries(all).filter(([name]) => name.startsWith(prefix));
  const named = own.map(([name, values]) => [name.slice(prefix.length), values]);
  const { shown = [], ...fields } = Object.fromEntries(named);
  for (const [name, common] of Object.entries(sharedIn(form))) {
    if (all[common]) fields[name] = all[common];
  }
  return { fields, shown };
}

function touched({ target }) {
  if (!target.form?.querySelector(MARK) || !target.name || target.type === "search") return;
  // Typing a quantity ticks its entry too, with no event of the tick's own.
  const tick = target.closest(".pick")?.querySelector("[type=checkbox]");
  // A script may set a field beside the one that was touched.
  const before = awake.has(target.form) ? Object.keys(keptFor(target.form).fields) : [];
  keep(target.form, [...before, target.name, (tick ?? target).name]);
}

function restore(form) {
  const { fields, shown } = keptFor(form);
  if (!Object.keys(fields).length) return;
  const missing = {};
  for (const [name, values] of Object.entries(fields)) {
    const left = put(form, name, values);
    if (left.length) missing[name] = left;
    unfold(form, name);
  }
  const refresh = form.querySelector("[data-refresh]");
  // Drawing the form again would wipe out a refusal before it is read.
  const isRefused = document.querySelector("#resolution :is(.error, ul.errorlist)");
  if (!refresh || isRefused || !Object.keys(missing).length) {
    compare(form, { missing, shown });
    return form.dispatchEvent(new Event("change"));
  }
  // The site has to draw an entry that was found by searching, or another Character's skills.
  for (const [name, values] of Object.entries(missing)) {
    for (const value of values) addHidden(form, name, value);
  }
  draftOf(form).awaited = { missing, shown };
  refresh.click();
}

/** Says so if the form is not as it was when its draft was made. */
function compare(form, { missing, shown }) {
  const isDrawn = ([name, values]) => values.every((one) => valuesOf(form, name).includes(one));
  const nameOf = (version) => version.slice(0, version.lastIndexOf("="));
  const before = new Map(shown.map((version) => [nameOf(version), version]));
  const differs = (version) => (before.get(nameOf(version)) ?? version) !== version;
  if (!Object.entries(missing).every(isDrawn)) warn(form, LOST);
  else if (valuesOf(form, "shown").some(differs)) warn(form, CHANGED);
}

function warn(form, textContent) {
  const note = Object.assign(document.createElement("p"), { className: "callout warning", textContent });
  note.setAttribute("role", "status");
  form.prepend(note);
}

// What the site has drawn from the form itself is the draft from now on.
function follow(form) {
  const draft = draftOf(form);
  if (draft.awaited) compare(form, draft.awaited);
  delete draft.awaited;
  const names = Object.keys(keptFor(form).fields);
  if (names.length) keep(form, names);
}

function wakeAll() {
  for (const { form } of document.querySelectorAll(MARK)) {
    if (awake.has(form)) continue;
    awake.add(form);
    if (settingsOf(form).isFilled) follow(form);
    else restore(form);
  }
}

/** A page that was closed in haste may have left a newer draft than this one was drawn with. */
function adopt({ draft, state }) {
  const { draft_key: key, draft_tab: tab, draft_field: box, owner, stamp, text, fields } = draft;
  if (box || !["saved", "away"].includes(state) || drafts.get(key)?.stamp) return;
  drafts.set(key, new TouchedDraft(key, owner, `${tab}.${stamp}`));
  drafts.get(key).change(JSON.parse(fields), text);
}

function draftAround(element) {
  const form = element.closest("form");
  return form?.querySelector(MARK) ? draftOf(form) : null;
}

function sending({ target }) {
  const draft = draftAround(target);
  if (draft) draft.sentStamp = draft.stamp;
}

// Only a write that succeeded is redirected.
document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig, xhr } }) => {
  const { elt, path, verb } = requestConfig;
  const wasSent = verb === "post" && xhr.status === 200 && !xhr.responseURL.endsWith(path);
  const draft = wasSent && draftAround(elt);
  if (!draft) return;
  draft.close();
  drafts.delete(draft.key);
});

const saveAll = () => drafts.forEach((draft) => draft.save());

document.addEventListener("input", touched);
document.addEventListener("change", touched);
document.addEventListener("submit", sending, true);
document.addEventListener("visibilitychange", saveAll);
addEventListener("pagehide", saveAll);
addEventListener("online", saveAll);
addEventListener("load", async () => {
  (await leftBehind).sort((a, b) => b.draft.stamp - a.draft.stamp).forEach(adopt);
  document.addEventListener("htmx:afterSettle", wakeAll);
  wakeAll();
});

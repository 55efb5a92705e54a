// Puts another draft into a form on the page, by the rules of kh_site/drafts/restoring.py.

import { addHidden, fieldsCalled, put, unfold, valuesOf } from "../form-fields.js";
import { post } from "../kept-drafts.js";
import { insertBlock, replace } from "./editing.js";

function partsOf(root) {
  const form = root.closest("form");
  const { draft_key: key, draft_field: text } = form.elements;
  const boxes = text.value.split(" ").map((name) => form.elements[name]);
  return { form, key, boxes, fields: JSON.parse(key.dataset.fields) };
}

function askToCheck(root, why, labels) {
  const words = `${why} Check before you send: ${labels.join(" · ")}`;
  root.querySelector(".composer-lost").textContent = labels.length ? words : "";
}

const versionsIn = (saved) => [...(saved?.shown ?? []), ...(saved?.shown_earlier ?? [])];
const audienceIn = (saved) => versionsIn(saved).filter((one) => one.startsWith("audience="));

function restOn(form, versions) {
  for (const old of fieldsCalled(form, "shown_earlier")) old.remove();
  for (const version of versions) addHidden(form, "shown_earlier", version);
}

/** `saved` is null for a draft that holds only its text. */
export function putBack(root, text, saved, { quietly = false } = {}) {
  const { form, key, boxes, fields } = partsOf(root);
  const lost = [];
  for (const [name, label, safe] of fields) {
    const [first] = fieldsCalled(form, name);
    const values = saved?.[name] ?? (saved && first?.type === "checkbox" ? [] : null);
    if (!first || (!values && first.type === "hidden")) continue;
    const missing = values ? put(form, name, values) : [];
    if (!values || missing.length) lost.push(label);
    if (safe && (!values || (missing.length && missing.length === values.length))) {
      put(form, name, safe);
    }
    unfold(form, name);
  }
  restOn(form, "editing" in key.dataset ? versionsIn(saved) : audienceIn(saved));
  askToCheck(root, "Part of this draft could not be restored.", lost);
  if (boxes.length > 1 || !text) return;
  if (!quietly) return replace(boxes[0], 0, boxes[0].value.length, text);
  boxes[0].value = text;
  boxes[0].dispatchEvent(new InputEvent("input", { bubbles: true }));
}

// Where two drafts disagree on who reads or who speaks, the joined one takes the safe choice.
function add(root, text, saved) {
  const { form, boxes, fields } = partsOf(root);
  const differs = (name) => `${saved?.[name] ?? []}` !== `${valuesOf(form, name)}`;
  const isChosen = (name) => fieldsCalled(form, name).some(({ type }) => type !== "hidden");
  const unsure = fields.filter(([name, , safe]) => safe && isChosen(name) && (!saved || differs(name)));
  for (const [name, , safe] of unsure) put(form, name, safe);
  for (const version of audienceIn(saved)) addHidden(form, "shown_earlier", version);
  askToCheck(root, "The two drafts differ.", unsure.map(([, label]) => label));
  for (const box of boxes) {
    insertBlock(box, boxes.length > 1 ? (saved?.[box.name]?.[0] ?? "") : text, box.value.length);
  }
}

function undo(root) {
  const { form, key, boxes } = partsOf(root);
  for (const [name, values] of Object.entries(JSON.parse(key.dataset.restored))) {
    const box = boxes.find((one) => one.name === name);
    if (box) replace(box, 0, box.value.length, values[0] ?? "");
    else put(form, name, values);
  }
  restOn(form, []);
  askToCheck(root, "", []);
  root.querySelector(".composer-restored").remove();
}

/** Does what a button beside a restored draft, or beside another draft, says. */
export async function choose(root, button, { changed, save, branch }) {
  if ("undo" in button.dataset) {
    undo(root);
    return changed();
  }
  const other = button.closest(".other-draft");
  const text = other.querySelector(".draft-text").textContent;
  const { version, fields } = other.dataset;
  if (button.dataset.other === "add") {
    add(root, text, JSON.parse(fields));
  } else if (button.dataset.other === "use") {
    // What is here becomes the other draft, even if another tab had taken its place.
    changed();
    await save();
    // Moving the focus saves, which must happen before the old text has the new draft's name.
    partsOf(root).boxes[0].focus();
    branch(version);
    putBack(root, text, JSON.parse(fields));
    changed();
  } else if (confirm("Discard that draft for good?")) {
    await post("/drafts/discard/", { key: partsOf(root).key.value, version }).catch(() => null);
  }
  save();
}

// The recipient picker, so that nobody has to type a private tag.

import { replace, wrap } from "./editing.js";
import { makePanel } from "./panel.js";

const TAG = /\[(\/?)(private|note)(?:=([^[\]\n]*))?\]/gi;

/** The opening tag of the private passage that the caret is in, if it is in one. */
function tagAround(box) {
  const last = [...box.value.matchAll(TAG)].findLast((tag) => tag.index < box.selectionStart);
  return last && !last[1] ? last : null;
}

/** A selection that runs on past the end of its private passage is meant to be private too. */
function takeInSelection(box) {
  const { selectionStart: start, selectionEnd: end } = box;
  const next = [...box.value.matchAll(TAG)].find((tag) => tag.index >= start);
  if (!next?.[1]) return;
  const beyond = box.value.slice(next.index + next[0].length, end).trimEnd();
  if (beyond) replace(box, next.index, next.index + next[0].length + beyond.length, beyond + next[0]);
}

function chip(character, isChosen) {
  const label = Object.assign(document.createElement("label"), { className: "chip" });
  const tick = Object.assign(document.createElement("input"), {
    type: "checkbox",
    value: character.name,
    checked: isChosen,
  });
  label.append(tick, character.name);
  label.classList.toggle("elsewhere", character.isElsewhere);
  if (character.isElsewhere) label.title = "Not in this scene";
  return label;
}

export function pickReaders(root, box, characters) {
  const { panel, close } = makePanel(root, box, "private", { opened, done });
  const list = panel.querySelector(".composer-readers");
  const button = panel.querySelector("[data-do]");
  const chosen = () => [...list.querySelectorAll(":checked")].map((tick) => tick.value);

  function describe() {
    const names = new Intl.ListFormat("en-GB").format(chosen());
    button.textContent = `Make it private to ${names || "the Creators"}`;
  }

  async function opened() {
    list.replaceChildren();
    describe();
    const all = await characters();
    const named = (tagAround(box)?.[3] ?? "").split(/[,;]/).map((name) => name.trim().toLowerCase());
    const isNamed = (one) => named.includes(one.name.toLowerCase());
    const hasScene = all?.some((one) => one.isHere);
    const chips = (all ?? [])
      .filter((one) => one.mayRead || isNamed(one))
      .map((one) => chip({ ...one, isElsewhere: hasScene && !one.isHere }, isNamed(one)));
    const none = all ? "No other Player has a Character here." : "The names could not be fetched.";
    list.replaceChildren(...(chips.length ? chips : [none]));
    describe();
    (list.querySelector("input") ?? button).focus();
  }

  function done() {
    const names = chosen().length ? `=${chosen().join(", ")}` : "";
    const tag = tagAround(box);
    close();
    if (!tag) return wrap(box, `[private${names}]`, "[/private]");
    takeInSelection(box);
    replace(box, tag.index, tag.index + tag[0].length, `[${tag[2]}${names}]`);
  }

  list.addEventListener("change", describe);
}

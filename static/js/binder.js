// The binder in the desk's drawer: its keys, its links, and the way to the result and back.

import { replace } from "./composer/editing.js";

const opener = document.getElementById("open-binder");
const drawer = document.getElementById("drawer");
const resultBox = () => document.querySelector("#result [name=body]");
const inBinder = (selector) => drawer.querySelector(`#binder ${selector}`);
const searchBox = () => inBinder("[name=q]");
/** What the next opening shows, the field that was left for it, and what gets the focus next. */
let wanted = null;
let cameFrom = null;
let focusNext = null;
/** While the binder is on its way: the keys that were typed for it, and whether Enter followed. */
let ahead = null;
let isWriting = document.activeElement === resultBox();

function go(address, focus) {
  focusNext = focus;
  htmx.ajax("get", address, { source: inBinder("#binder-body"), target: "#binder-body" });
}

function follow(link) {
  const { back, only, step } = link.dataset;
  if (only) inBinder(`[name=only][value=${only}]`).checked = true;
  if (back) go(link.href, `[data-item="${back}"]`);
  else go(link.href, step ? `[data-step=${step}]` : "[data-item], .binder-whole");
}

/** A link in prose opens in the binder, so that the desk is not left. */
function showLinked(link) {
  const [, folder, id] = link.pathname.split("/");
  wanted = `${folder === "characters" ? "character" : "lore"}:${id}`;
  if (!searchBox()) return opener.click();
  const asked = new URLSearchParams([...new FormData(searchBox().form), ["show", wanted]]);
  wanted = null;
  go(`${opener.pathname}?${asked}`, ".binder-whole");
}

function toResult() {
  // On a phone the drawer covers the result.
  if (drawer.offsetWidth >= document.documentElement.clientWidth - 20) {
    drawer.querySelector("[data-closes]").click();
  }
  const box = resultBox();
  // A draft that was restored, and has not been touched, goes on from its end.
  if (box && !isWriting) box.setSelectionRange(box.value.length, box.value.length);
  box?.focus();
}

document.addEventListener("focusin", ({ target }) => (isWriting ||= target === resultBox()));

document.addEventListener(
  "click",
  (event) => {
    const target = event.target.closest("a, [data-inserts]");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target.matches("#desk .linked")) showLinked(target);
    else if (!target.closest("#binder")) return;
    else if (target.dataset.inserts) {
      const box = resultBox();
      toResult();
      if (box) replace(box, box.selectionEnd, box.selectionEnd, target.dataset.inserts);
    } else if (target.pathname === opener.pathname) follow(target);
    else return void (target.target = "_blank");
    event.preventDefault();
  },
  true,
);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt === opener) {
    if (wanted) detail.parameters.show = wanted;
    ahead = { text: "", isSent: false };
    wanted = null;
  } else if (detail.elt.matches("#binder > form")) {
    // Enter reads the first line. A phone's Search key only puts its keyboard away.
    const isEnter = detail.triggeringEvent.type === "submit";
    if (isEnter && matchMedia("(hover: none)").matches) return searchBox().blur();
    if (isEnter) detail.parameters.first = "";
    focusNext = isEnter ? ".binder-whole" : null;
  }
});

// Left to the desk, a quick typist's "r" would roll.
addEventListener(
  "keydown",
  (event) => {
    const { key, ctrlKey, metaKey } = event;
    if (!ahead || ctrlKey || metaKey) return;
    if (key === "Enter") ahead.isSent = true;
    else if (key === "Backspace") ahead.text = ahead.text.slice(0, -1);
    else if (key.length === 1) ahead.text += key;
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

opener.addEventListener("htmx:afterRequest", () => {
  const { text, isSent } = ahead ?? {};
  ahead = null;
  if (!text || !searchBox()) return;
  searchBox().focus();
  searchBox().value = text;
  if (isSent) searchBox().form.requestSubmit();
  else searchBox().dispatchEvent(new InputEvent("input", { bubbles: true }));
});

// A line that has the focus may be swapped away by a search that was still on its way.
document.addEventListener("htmx:beforeSwap", ({ target }) => {
  if (target.id === "binder-body" && target.contains(document.activeElement)) {
    focusNext ??= "[data-item]";
  }
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === drawer) (inBinder(".binder-whole") ?? searchBox())?.focus({ preventScroll: true });
  if (target.id !== "binder-body") return;
  const found = target.querySelectorAll("[data-item]").length;
  const isList = !inBinder(".binder-whole");
  inBinder("#binder-status").textContent = isList ? `${found || "None"} listed` : "";
  drawer.scrollTop = 0;
  const isElsewhere = !document.activeElement.matches("body, #binder *");
  if (focusNext && !isElsewhere) {
    const next = target.querySelector(focusNext) ?? inBinder(".binder-whole") ?? searchBox();
    next.focus({ preventScroll: next.matches(".binder-whole") });
  }
  focusNext = null;
});

// Closing gives the focus to the Binder link. One who came from a box goes back to it instead.
opener.addEventListener("focus", () => {
  if (searchBox()) return;
  cameFrom?.focus();
  cameFrom = null;
});

function step(by) {
  const stops = [searchBox(), ...drawer.querySelectorAll(".binder-list a")];
  const at = Math.max(0, stops.indexOf(document.activeElement));
  stops[Math.max(0, Math.min(at + by, stops.length - 1))].focus();
  if (at + by <= 0) drawer.scrollTop = 0;
}

function handleKey({ key, target }) {
  const isReading = inBinder(".binder-whole") !== null;
  if (target.matches("[name=only]")) return false;
  if (key === "ArrowDown" || key === "ArrowUp") {
    if (isReading && target === searchBox()) inBinder(".binder-whole").focus();
    else if (isReading && !target.closest(".binder-list")) return false;
    else step(key === "ArrowDown" ? 1 : -1);
    return true;
  }
  if (target === searchBox() || !isReading || !["ArrowLeft", "Backspace"].includes(key)) return false;
  inBinder("[data-back]").click();
  return true;
}

drawer.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, isComposing } = event;
  if (!searchBox() || ctrlKey || metaKey || altKey || isComposing) return;
  if (handleKey(event)) return event.preventDefault();
  // Typing goes to the search, and never to the desk's single keys.
  if (key.length !== 1 || key === " " || target === searchBox()) return;
  event.stopPropagation();
  searchBox().focus();
  if (key === "/") event.preventDefault();
  if (key === "/" || inBinder(".binder-whole")) searchBox().select();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  if (event.target.closest("#binder")) return toResult();
  cameFrom = event.target.matches("textarea, input") ? event.target : null;
  if (!searchBox()) return opener.click();
  searchBox().focus();
  searchBox().select();
});

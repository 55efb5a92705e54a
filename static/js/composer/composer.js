// Wakes each composer, on the page as it loads and in whatever htmx brings.

import { saveDrafts } from "./drafts.js";
import { insertBlock } from "./editing.js";

const awake = new WeakSet();

function wake(root) {
  const box = root.querySelector("textarea");
  awake.add(root);
  grow(box);
  equipOnApproach(root, box);
  box.addEventListener("composer:insert", ({ detail }) => insertBlock(box, detail.text));
  if (root.dataset.owner) saveDrafts(root, box);
  root.dataset.awake = "";
}

// Most visits only read, so the tools are fetched when someone first comes near the box.
function equipOnApproach(root, box) {
  let equipped = null;
  const isEquipped = () => "equipped" in root.dataset;
  const equip = () =>
    (equipped ??= import(root.dataset.tools).then(({ equip }) => {
      equip(root, box);
      root.dataset.equipped = "";
    }, () => {
      // Offline, it is still a box that keeps its draft.
      root.querySelector(".composer-tools").hidden = true;
    }));
  for (const approach of ["focusin", "pointerover", "dragenter"]) {
    root.addEventListener(approach, equip, { once: true });
  }
  if (root.contains(document.activeElement) || box.value) equip();
  // A tap can arrive before the tools do.
  root.querySelector(".composer-tools").addEventListener("click", ({ target }) => {
    if (isEquipped()) return;
    equip().then(() => isEquipped() && target.closest("button")?.click());
  });
}

function grow(box) {
  box.style.setProperty("--rows", box.rows);
  if (CSS.supports("field-sizing", "content")) return;
  const fit = () => {
    if (box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
  };
  box.addEventListener("input", fit);
  fit();
}

function wakeAll() {
  for (const root of document.querySelectorAll(".composer")) if (!awake.has(root)) wake(root);
}

// A preview brings its own verdict on the text, and an earlier refusal would contradict it.
function dropOldRefusal({ target }) {
  const root = target.id === "preview" && target.closest("form")?.querySelector(".composer");
  if (!root) return;
  root.querySelector(":scope > .errorlist")?.remove();
  root.querySelector("textarea").removeAttribute("aria-invalid");
}

wakeAll();
document.addEventListener("htmx:afterSwap", dropOldRefusal);
document.addEventListener("htmx:afterSwap", wakeAll);
document.addEventListener("htmx:load", wakeAll);

// Wakes each composer, on the page as it loads and in whatever htmx brings.

import { saveDrafts } from "./drafts.js";

const awake = new WeakSet();
let fetched = null;
let failures = 0;

// A browser remembers an import that failed, so each new try needs an address of its own.
function fetchTools(url) {
  return (fetched ??= import(failures ? `${url}?try=${failures}` : url).catch(() => {
    failures += 1;
    return (fetched = null);
  }));
}

function wake(root) {
  const box = root.querySelector("textarea");
  const tools = () => fetchTools(root.dataset.tools);
  awake.add(root);
  if (box) {
    grow(box);
    equipOnApproach(root, box, tools);
    box.addEventListener("composer:insert", async ({ detail }) => {
      (await tools())?.insertBlock(box, detail.text);
    });
  }
  if (root.dataset.owner) saveDrafts(root, tools);
  root.dataset.awake = "";
}

// Most visits only read, so the tools are fetched when someone first comes near the box.
function equipOnApproach(root, box, tools) {
  const bar = root.querySelector(".composer-tools");
  const isEquipped = () => "equipped" in root.dataset;
  async function equip() {
    const code = await tools();
    if (isEquipped()) return;
    // Offline, it is still a box that keeps its draft.
    bar.hidden = !code;
    if (!code) return addEventListener("online", equip, { once: true });
    code.equip(root, box);
    root.dataset.equipped = "";
  }
  for (const approach of ["focusin", "pointerenter", "dragenter"]) {
    root.addEventListener(approach, equip);
  }
  if (root.contains(document.activeElement) || box.value) equip();
  // A tap can arrive before the tools do.
  bar.addEventListener("click", ({ target }) => {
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

// Wakes each composer, on the page as it loads and in whatever htmx brings.

import { count } from "./count.js";
import { saveDrafts } from "./drafts.js";
import { insertBlock } from "./editing.js";
import { completeMentions } from "./mentions.js";
import { tidyPastes } from "./paste.js";
import { addPictures } from "./pictures.js";
import { pickReaders } from "./readers.js";
import { wireTools } from "./tools.js";

const awake = new WeakSet();

function wake(root) {
  const box = root.querySelector("textarea");
  awake.add(root);
  grow(box);
  count(root, box);
  wireTools(root, box);
  tidyPastes(box);
  box.addEventListener("composer:insert", ({ detail }) => insertBlock(box, detail.text));
  if (root.dataset.owner) saveDrafts(root, box);
  if (root.dataset.names) {
    const characters = charactersAt(root.dataset.names);
    // Fetched early, so that the picker still works if the network goes.
    box.addEventListener("focus", characters, { once: true });
    pickReaders(root, box, characters);
    completeMentions(root, box, characters);
    addPictures(root, box);
  }
  root.dataset.awake = "";
}

function charactersAt(url) {
  let asked = null;
  return () =>
    (asked ??= fetch(url, { headers: { "HX-Request": "true" } })
      .then(async (response) => (await response.json()).characters)
      .catch(() => (asked = null)));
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

wakeAll();
document.addEventListener("htmx:afterSwap", wakeAll);
document.addEventListener("htmx:load", wakeAll);

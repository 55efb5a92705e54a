// The language picker. Its button shows only to a writer who has a language to use.

import { wrap } from "./editing.js";
import { makePanel } from "./panel.js";

function chip(name) {
  const button = Object.assign(document.createElement("button"), { type: "button", value: name });
  return Object.assign(button, { className: "button small", textContent: name });
}

export async function pickLanguage(root, box, languages) {
  const first = () => panel.querySelector("button").focus();
  const { panel, close } = makePanel(root, box, "language", { opened: first });
  const list = panel.querySelector(".composer-languages");
  list.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    close();
    wrap(box, `[language=${target.value}]`, "[/language]");
  });
  const names = (await languages()) ?? [];
  list.replaceChildren(...names.map(chip));
  root.querySelector("[data-panel=language]").hidden = !names.length;
}

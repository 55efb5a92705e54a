// Gives an NPC a line in the result: the selected words, or a place to type them.

import { replace, selection } from "./composer/editing.js";

const UNNAMED = "A voice";

document.querySelector(".npc-lines").addEventListener("click", ({ target, currentTarget: menu }) => {
  if (!("line" in target.dataset)) return;
  menu.open = false;
  const box = document.querySelector("#result [name=body]");
  const { start, end, text } = selection(box);
  const name = (target.dataset.line || UNNAMED).replaceAll("[", "(").replaceAll("]", ")");
  const lead = `${/(^|\n)$/.test(box.value.slice(0, start)) ? "" : "\n"}[npc=`;
  replace(box, start, end, `${lead}${name}]${text}[/npc]\n`);
  const nameEnd = start + lead.length + name.length;
  if (target.dataset.line) box.setSelectionRange(nameEnd + 1 + text.length, nameEnd + 1 + text.length);
  else box.setSelectionRange(nameEnd - name.length, nameEnd);
});

// The toolbar and the keyboard shortcuts.

import { insertBlock, replace, selection, unwrap, wrap } from "./editing.js";

const toggle = (box, before, after) => unwrap(box, before, after) || wrap(box, before, after);

// Asterisks hold neither across paragraphs nor beside a letter, where a tag does.
function emphasise(box, stars, tag) {
  const { start, end, text } = selection(box);
  const around = box.value.slice(Math.max(0, start - 3), start).match(/\**$/)[0].length;
  const hasStars = stars === "*" ? around % 2 === 1 : around >= 2;
  if ((hasStars && unwrap(box, stars, stars)) || unwrap(box, `[${tag}]`, `[/${tag}]`)) return;
  const neighbours = (box.value[start - 1] ?? "") + (box.value[end] ?? "");
  if (text.includes("\n") || /[\p{L}\p{N}]/u.test(neighbours)) wrap(box, `[${tag}]`, `[/${tag}]`);
  else wrap(box, stars, stars);
}

function link(box) {
  const { start, end, text } = selection(box);
  const isAddress = /^https?:\/\/\S+$/.test(text);
  const [words, address] = isAddress ? ["link", text] : [text || "link", "https://"];
  replace(box, start, end, `[${words}](${address})`);
  const from = isAddress ? start + 1 : start + words.length + 3;
  box.setSelectionRange(from, from + (isAddress ? words : address).length);
}

const TOOLS = {
  bold: (box) => emphasise(box, "**", "b"),
  italic: (box) => emphasise(box, "*", "i"),
  quote: (box) => toggle(box, "[quote]", "[/quote]"),
  spoiler: (box) => toggle(box, "[spoiler]", "[/spoiler]"),
  ooc: (box) => toggle(box, "((", "))"),
  break: (box) => insertBlock(box, "* * *"),
  link,
};

const SHORTCUTS = {
  b: "[data-tool=bold]",
  i: "[data-tool=italic]",
  k: "[data-tool=link]",
  ".": "[data-panel=private]",
};

function sendButton(box) {
  const buttons = [...(box.form?.elements ?? [])].filter((one) => one.type === "submit");
  const below = buttons.filter(
    (one) => box.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return below.find((one) => one.matches(".primary")) ?? below[0];
}

export function wireTools(root, box) {
  const bar = root.querySelector(".composer-tools");
  const buttons = [...bar.querySelectorAll("button")];
  if (/Mac|iPhone|iPad/.test(navigator.platform)) {
    for (const button of buttons) button.title = button.title.replace("Ctrl+", "⌘");
    root.querySelector(".composer-help kbd").textContent = "⌘";
  }

  // The box keeps its focus, so that a phone keeps its keyboard.
  bar.addEventListener("mousedown", (event) => event.preventDefault());
  bar.addEventListener("click", ({ target }) => TOOLS[target.closest("button")?.dataset.tool]?.(box));

  // The toolbar is one stop for Tab, and the arrow keys move along it.
  const rest = (chosen) => buttons.forEach((one) => (one.tabIndex = one === chosen ? 0 : -1));
  rest(buttons[0]);
  bar.addEventListener("keydown", (event) => {
    const shown = buttons.filter((one) => !one.hidden);
    const at = shown.indexOf(event.target);
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const next = shown.at(to % shown.length);
    rest(next);
    next.focus();
  });

  box.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    // On a Mac, Ctrl+B and Ctrl+K move and cut.
    if (event.ctrlKey && event.key !== "Enter" && /Mac/.test(navigator.platform)) return;
    const shortcut = SHORTCUTS[event.key.toLowerCase()];
    const button = event.key === "Enter" ? sendButton(box) : shortcut && bar.querySelector(shortcut);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) button.click();
  });
}

// Offers Characters' names after an "@", and Characters and lore pages after "[[".

import { replace } from "./editing.js";

const SHOWN = 6;
const fold = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();

/** Where a character of the text stands within the frame, measured on an unseen copy. */
function placeOf(box, at) {
  const copy = Object.assign(document.createElement("div"), { className: "composer-copy" });
  const { font, padding } = getComputedStyle(box);
  Object.assign(copy.style, { font, padding, width: `${box.clientWidth}px` });
  const mark = Object.assign(document.createElement("span"), { textContent: "@" });
  copy.append(box.value.slice(0, at), mark);
  box.after(copy);
  const top = box.offsetTop + mark.offsetTop + mark.offsetHeight - box.scrollTop;
  const left = mark.offsetLeft;
  copy.remove();
  return { top, left };
}

const startsAWordOf = (name, typed) => ` ${fold(name)}`.includes(` ${fold(typed)}`);

export const mentions = (characters) => ({
  sign: "@",
  pattern: /(?<![\p{L}\p{N}@/])@((?:[^\s@][^\n@]{0,58})?)$/u,
  all: characters,
  // Once the name is whole, Enter is a new line again.
  fits: (one, typed) =>
    !typed.endsWith(" ") && startsAWordOf(one.name, typed) && fold(one.name) !== fold(typed),
  finish: (box, start, one) => replace(box, start, box.selectionEnd, `${one.name} `),
});

export const links = (targets) => ({
  sign: "[[",
  pattern: /(?<!\\)\[\[([^[\]|\n]{0,130})$/,
  all: targets,
  fits: (one, typed) =>
    startsAWordOf(one.name, typed) ||
    (typed.includes(":") && startsAWordOf(`${one.kind}:${one.name}`, typed)),
  finish(box, start, one) {
    // Within a link that is already closed, only its name changes.
    const rest = box.value.slice(box.selectionEnd).match(/^([^[\]|\n]{0,130})(\|[^[\]|\n]*)?\]\]/);
    const end = box.selectionEnd + (rest?.[0].length ?? 0);
    replace(box, start, end, `${one.typed}${rest?.[2] ?? ""}]]`);
  },
});

/** `kinds` are the things to complete, of which the first that fits the text is offered. */
export function completeNames(root, box, kinds) {
  const list = root.querySelector(".composer-mentions");
  let offered = null;
  let current = 0;
  box.setAttribute("aria-autocomplete", "list");
  box.setAttribute("aria-controls", list.id);

  function hide() {
    list.hidden = true;
    box.removeAttribute("aria-activedescendant");
  }

  function highlight(at) {
    const options = [...list.children];
    current = (at + options.length) % options.length;
    options.forEach((option, n) => option.setAttribute("aria-selected", n === current));
    box.setAttribute("aria-activedescendant", options[current].id);
  }

  function typed() {
    const before = box.value.slice(Math.max(0, box.selectionEnd - 140), box.selectionEnd);
    const kind = kinds.find(({ pattern }) => pattern.test(before));
    return { kind, name: kind && before.match(kind.pattern)[1] };
  }

  function optionFor(one, n) {
    const option = Object.assign(document.createElement("li"), {
      id: `${list.id}_${n}`,
      role: "option",
      textContent: one.name,
    });
    if (one.note) {
      option.append(" ", Object.assign(document.createElement("small"), { textContent: one.note }));
    }
    return option;
  }

  async function offer() {
    const { kind } = typed();
    if (!kind) return hide();
    const all = (await kind.all()) ?? [];
    const { kind: still, name } = typed();
    if (still !== kind || document.activeElement !== box) return hide();
    const found = all.filter((one) => kind.fits(one, name));
    if (!found.length) return hide();
    const isLikely = (one) => fold(one.name).startsWith(fold(name));
    found.sort((one, other) => isLikely(other) - isLikely(one));
    offered = { kind, found, start: box.selectionEnd - name.length };
    list.replaceChildren(...found.slice(0, SHOWN).map(optionFor));
    list.hidden = false;
    const { top, left } = placeOf(box, offered.start - kind.sign.length);
    list.style.top = `${top + 4}px`;
    list.style.left = `${Math.max(0, Math.min(left, box.clientWidth - list.offsetWidth))}px`;
    highlight(0);
    list.scrollIntoView({ block: "nearest" });
  }

  function accept(option) {
    hide();
    offered.kind.finish(box, offered.start, offered.found[[...list.children].indexOf(option)]);
  }

  box.addEventListener("input", offer);
  for (const kind of ["blur", "click"]) box.addEventListener(kind, hide);
  box.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing || event.ctrlKey || event.metaKey) return;
    const act = {
      ArrowDown: () => highlight(current + 1),
      ArrowUp: () => highlight(current - 1),
      Enter: () => accept(list.children[current]),
      Tab: () => accept(list.children[current]),
      Escape: hide,
    }[event.key];
    if (/^(Arrow(Left|Right)|Home|End|Page)/.test(event.key)) hide();
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => target.closest("li") && accept(target.closest("li")));
}

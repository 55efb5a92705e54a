// Offers Characters' names after an "@".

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

export function completeMentions(root, box, characters) {
  const list = root.querySelector(".composer-mentions");
  let start = 0;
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
    const before = box.value.slice(Math.max(0, box.selectionEnd - 60), box.selectionEnd);
    return before.match(/(?<![\p{L}\p{N}@/])@((?:[^\s@][^\n@]*)?)$/u)?.[1];
  }

  async function offer() {
    if (typed() === undefined) return hide();
    const all = (await characters()) ?? [];
    const name = typed();
    if (name === undefined || document.activeElement !== box) return hide();
    // Once the name is whole, Enter is a new line again.
    const found = all.filter(
      (one) => ` ${fold(one.name)}`.includes(` ${fold(name)}`) && fold(one.name) !== fold(name),
    );
    if (!found.length || name.endsWith(" ")) return hide();
    start = box.selectionEnd - name.length;
    list.replaceChildren(
      ...found.slice(0, SHOWN).map((one, n) =>
        Object.assign(document.createElement("li"), {
          id: `${list.id}_${n}`,
          role: "option",
          textContent: one.name,
        }),
      ),
    );
    list.hidden = false;
    const { top, left } = placeOf(box, start - 1);
    list.style.top = `${top + 4}px`;
    list.style.left = `${Math.max(0, Math.min(left, box.clientWidth - list.offsetWidth))}px`;
    highlight(0);
  }

  function accept(option) {
    hide();
    replace(box, start, box.selectionEnd, `${option.textContent} `);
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
  list.addEventListener("click", ({ target }) => target.matches("li") && accept(target));
}

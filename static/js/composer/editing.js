// Changes to the text, made so that the browser's own undo can take them back.

export function replace(box, start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  const command = text ? "insertText" : "delete";
  if (!text && start === end) return;
  if (document.activeElement === box && document.execCommand(command, false, text)) return;
  box.setRangeText(text, start, end, "end");
  box.dispatchEvent(new InputEvent("input", { bubbles: true }));
}

/** The selection without the spaces at its ends, which would undo Markdown's marks. */
export function selection(box) {
  const chosen = box.value.slice(box.selectionStart, box.selectionEnd);
  const text = chosen.trim();
  const start = text ? box.selectionStart + chosen.indexOf(text) : box.selectionEnd;
  return { start, end: start + text.length, text };
}

export function wrap(box, before, after) {
  const { start, end, text } = selection(box);
  replace(box, start, end, before + text + after);
  box.setSelectionRange(start + before.length, end + before.length);
}

/** Takes these marks from around the selection. Returns false if they are not there. */
export function unwrap(box, before, after) {
  const { start, end, text } = selection(box);
  const from = start - before.length;
  if (!box.value.endsWith(before, start) || !box.value.startsWith(after, end)) return false;
  replace(box, from, end + after.length, text);
  box.setSelectionRange(from, from + text.length);
  return true;
}

/** Adds a paragraph of its own, and never writes over a selection. */
export function insertBlock(box, text, at = box.selectionEnd) {
  if (!text.trim()) return;
  const before = box.value.slice(0, at);
  const above = before.trim() ? "\n\n".slice(before.slice(-2).match(/\n*$/)[0].length) : "";
  const below = "\n\n".slice(box.value.slice(at, at + 2).match(/^\n*/)[0].length);
  replace(box, at, at, above + text.trim() + below);
}

// The picker's search box: Enter takes the first entry found, the arrows walk the rest, and an
// entry that is ticked stays when the next search replaces the others.

const ticks = (area) => [...area.querySelectorAll("input[type=checkbox]")];
const parts = (element) => {
  const picker = element.closest(".picker");
  return { picker, box: picker.querySelector("[data-find]"), found: picker.querySelector("[data-found]") };
};

function keep(tick) {
  const { picker, box, found } = parts(tick);
  let row = tick.closest(".pick");
  const twin = picker.querySelector(`:not([data-found]) > [data-entry="${row.dataset.entry}"]`);
  if (twin) row = twin;
  else picker.querySelector("[data-chosen]").append(row);
  ticks(row)[0].checked = true;
  found.replaceChildren();
  box.value = "";
  const quantity = row.querySelector(".pick-quantity input");
  (quantity && !quantity.value ? quantity : box).focus();
  ticks(row)[0].dispatchEvent(new Event("change", { bubbles: true }));
}

document.addEventListener("change", (event) => {
  const { target } = event;
  if (target.matches("[data-find]")) {
    // Searching changes no modifier, so the panel need not hear of it.
    event.stopPropagation();
  } else if (target.matches("[data-found] input[type=checkbox]")) {
    event.stopPropagation();
    keep(target);
  } else if (target.matches(".pick input[type=checkbox]:not(:checked)")) {
    // A value for this once must not come back unseen with the next tick.
    const other = target.closest(".pick").querySelector(".pick-other input");
    if (other) other.value = "";
  } else if (target.matches(".pick-quantity input") && target.value) {
    // Giving a quantity is as good as a tick.
    const [tick] = ticks(target.closest(".pick"));
    if (!target.closest("[data-found]")) tick.checked = true;
    else if (!tick.checked) tick.click();
  }
}, true);

// "−1 per 10 feet" needs this time's quantity, whose box is folded away.
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".ruling-value, .ruling-label")) return;
  if (/\d ?(per |for e|\/ ?\d)/i.test(target.value)) target.closest(".ruling").querySelector("details").open = true;
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches?.(".picker input") || event.ctrlKey || event.metaKey) return;
  const { box, found } = parts(target);
  const stops = [box, ...ticks(found)];
  const at = stops.indexOf(target);
  if (key === "Enter") {
    event.preventDefault();
    if (target === box) takeFirst(box, found);
    else if (target.type === "checkbox") target.click();
    else target.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (at >= 0 && (key === "ArrowDown" || key === "ArrowUp")) {
    event.preventDefault();
    stops[at + (key === "ArrowDown" ? 1 : -1)]?.focus();
  }
});

// A quick typist presses Enter before the answer is in, and must not get the last search's entry.
function takeFirst(box, found) {
  if (!box.value.trim()) return;
  if (found.dataset.for !== box.value) return (box.dataset.wanted = box.value);
  ticks(found)[0]?.click();
}

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (!target.matches("[data-found]")) return;
  const { box, found } = parts(target);
  found.dataset.for = detail.requestConfig.parameters[box.name];
  if (!box.value) found.replaceChildren();
  if (box.dataset.wanted !== found.dataset.for) return;
  delete box.dataset.wanted;
  takeFirst(box, found);
});

// Whole scene and Lift remove the very button that has the focus.
let nextFocus = null;

document.addEventListener("click", ({ target }) => {
  if (target.matches(".whole-scene")) nextFocus = `[id^="${target.value.split(" ")[1]}-scene-"]`;
  else if (target.matches(".scene-modifiers button")) nextFocus = ".scene-modifiers button";
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!nextFocus || target.id !== "resolution") return;
  if (document.activeElement === document.body) [...document.querySelectorAll(nextFocus)].at(-1)?.focus();
  nextFocus = null;
});

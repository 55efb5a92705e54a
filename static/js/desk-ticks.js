// What is ticked in a panel waits in this tab, until it is rolled, while the Creator looks about.

const NOT_ITS_NAME = /^(csrfmiddlewaretoken|once)$|version$/;
const namesIt = ({ name, value }) => (name === "shown" ? /\brolls=/.test(value) : !NOT_ITS_NAME.test(name));

// The hidden fields say whose Act it is and how many came before, so a roll starts a clean sheet.
function keyOf(panel) {
  const hidden = [...panel.querySelectorAll("[type=hidden]:not([data-carried])")];
  const named = hidden.filter(namesIt);
  return `ticks:${panel.getAttribute("action")}${named.map(({ value }) => value)}`;
}

const kept = (panel) => JSON.parse(sessionStorage.getItem(keyOf(panel))) ?? {};

// The question, and the Writing mark of the order in hand, follow from one kind of Act to another.
const SHARED = ["[name=question]", "[data-in-hand-mark] input"];

function sharedKeyOf(panel) {
  const rolls = panel.querySelector("[name=shown][value^='rolls=']")?.value;
  return `ticks:${panel.getAttribute("action")}:${panel.elements.order.value}:${rolls}`;
}

function keptShared(panel) {
  const values = SHARED.map((selector) => sessionStorage.getItem(sharedKeyOf(panel) + selector));
  const pairs = SHARED.map((selector, at) => [panel.querySelector(selector)?.name, [values[at]]]);
  return Object.fromEntries(pairs.filter(([name, [value]]) => name && value !== null));
}

function keep({ target }) {
  const panel = target.form;
  if (!panel?.matches("[data-keep-ticks]") || !target.name || target.type === "search") return;
  // Typing a quantity ticks its entry too, with no event of the tick's own.
  const tick = target.closest(".pick")?.querySelector("[type=checkbox]");
  const [fields, now] = [kept(panel), new FormData(panel)];
  for (const { name } of [target, tick ?? target]) fields[name] = now.getAll(name);
  sessionStorage.setItem(keyOf(panel), JSON.stringify(fields));
  const shared = SHARED.find((selector) => target.matches(selector));
  if (shared) sessionStorage.setItem(sharedKeyOf(panel) + shared, target.value);
}

// Sets a field, and returns the values that the page has no place for.
function put(panel, name, values) {
  const fields = [...panel.elements].filter((field) => field.name === name);
  for (const field of fields) {
    if (field.matches("[type=checkbox], [type=radio]")) field.checked = values.includes(field.value);
    else field.value = values[0] ?? "";
  }
  return values.filter((value) => value && !fields.some((field) => field.value === value));
}

function restore() {
  const panel = document.querySelector("[data-keep-ticks=restore]");
  const fields = Object.entries(panel ? { ...kept(panel), ...keptShared(panel) } : {});
  if (panel) panel.dataset.keepTicks = "";
  if (!fields.length) return;
  for (const [name, values] of fields) {
    for (const value of put(panel, name, values)) {
      const carrier = Object.assign(document.createElement("input"), { type: "hidden", name, value });
      carrier.dataset.carried = "";
      panel.append(carrier);
    }
  }
  // An entry that was found by searching has to be drawn by the server.
  if (panel.querySelector("[data-carried]")) return panel.querySelector("[data-refresh]").click();
  for (const box of panel.querySelectorAll("details :checked:not([value='0'])")) {
    box.closest("details").open = true;
  }
  panel.dispatchEvent(new Event("change"));
}

document.addEventListener("input", keep);
document.addEventListener("change", keep);
document.addEventListener("htmx:afterSettle", restore);
addEventListener("load", restore);

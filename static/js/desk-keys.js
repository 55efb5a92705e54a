// Single keys at the desk. An element with data-key="r" is pressed, or focused, by that key.

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";
// The next order comes up under the same key, so a bounce must not roll for it too.
const BOUNCE_MS = 400;

const off = document.getElementById("keys-off");
const sheet = document.getElementById("keys");
let last = {};

off.checked = localStorage.getItem("desk-keys") === "off";
off.addEventListener("change", () => localStorage.setItem("desk-keys", off.checked ? "off" : "on"));

document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = sheet.getBoundingClientRect();
  const isOutside = target === sheet && (x < left || x > right || y < top || y > bottom);
  if (isOutside || target.closest("[data-toggles-keys]")) sheet.open ? sheet.close() : sheet.showModal();
});

function step(by) {
  const links = [...document.querySelectorAll(".queued-orders > li > a")];
  const at = links.findIndex((link) => link.hasAttribute("aria-current"));
  links.at(at < 0 ? Math.min(by, 0) : (at + by) % links.length)?.click();
}

const moves = {
  j: () => step(1),
  k: () => step(-1),
  e: () => document.getElementById("to-writing").click(),
};

function targetOf(key) {
  const isCovered = (one) => one.closest("#resolution") && document.querySelector("#drawer > *");
  return [...document.querySelectorAll("[data-key]")].findLast(
    (one) => one.dataset.key === key && (!isCovered(one) || one.matches("[data-opens]")),
  );
}

function press(target) {
  if (target.matches(TYPING)) return target.focus();
  target.click();
  if (target.matches("details[open] > summary")) target.parentElement.querySelector("textarea")?.focus();
}

function send(form) {
  const buttons = [...form.querySelectorAll("button:not([type=button], [name=update])")];
  form.requestSubmit(buttons.find((one) => one.matches(".primary")) ?? buttons[0]);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "Enter" || !target.form || event.repeat) return;
    event.preventDefault();
    return send(target.form);
  }
  if (target.matches(TYPING)) {
    if (key === "Escape" && !target.closest("#drawer, .menu")) target.blur();
    return;
  }
  if (off.checked || (sheet.open && key !== "?")) return;
  const found = targetOf(key);
  if (!found && !moves[key]) return;
  event.preventDefault();
  if (!found) return moves[key]();
  const isBounce = last.key === key && event.timeStamp - last.at < BOUNCE_MS;
  last = { key, at: event.timeStamp };
  if (!event.repeat && !(isBounce && found.matches("[data-writes]"))) press(found);
});

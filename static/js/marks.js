// Numbers in the Kingdoms and Honor panel: a Skill, or after s, w, y or d, a mark or an entry.

const SCALES = { s: ".strategy", w: ".writing", y: ".creativity" };
let waiting = null;
let sign = "";

const isFolded = (one) => one.parentElement.closest("details:not([open])");
const shown = (all) => [...all].filter((one) => one.getClientRects().length && !isFolded(one));
const difficulties = (area) => area.querySelectorAll(".ailment input, .scene-ticks input, .pick input[type=checkbox]");

function tick(box) {
  box?.focus();
  box?.click();
}

// In a contest, each press of the same letter moves on to the other side.
function nextOf(rows) {
  const all = shown(rows);
  return all[(all.indexOf(waiting) + 1) % all.length] ?? null;
}

function waitOn(row) {
  waiting?.removeAttribute("data-numbered");
  waiting = row;
  sign = "";
  row?.setAttribute("data-numbered", "");
}

function showMoreSkills(panel) {
  const fold = shown(panel.querySelectorAll(".more-skills:not([open])"))[0];
  if (!fold) return panel.querySelectorAll(".more-skills").forEach((one) => (one.open = false));
  fold.open = true;
  fold.querySelector("input").focus();
}

function takeNumber(panel, number) {
  if (waiting?.matches(".mark")) {
    tick(waiting.querySelector(`[type=radio][value="${number && sign}${number}"]`));
  } else if (number) {
    const boxes = waiting ? difficulties(panel) : panel.querySelectorAll(".skills .chip input, .defence input");
    tick(shown(boxes)[number - 1]);
  } else {
    showMoreSkills(panel);
  }
  waitOn(null);
}

function take(panel, key) {
  if (key in SCALES) {
    waitOn(nextOf(panel.querySelectorAll(`${SCALES[key]}:not(.further)`)));
    waiting?.querySelector(":checked").focus();
  } else if (key === "d") {
    waitOn(panel);
    (shown(difficulties(panel))[0] ?? shown(panel.querySelectorAll("[data-find]"))[0])?.focus();
  } else if (key === "f") {
    shown(panel.querySelectorAll("[data-find]"))[0]?.focus();
  } else if (waiting && "+-".includes(key)) {
    sign = key === "-" ? "-" : "";
  } else if (/^\d$/.test(key)) {
    takeNumber(panel, Number(key));
  } else {
    if (key !== "Shift") waitOn(null);
    return false;
  }
  return true;
}

document.addEventListener(
  "keydown",
  (event) => {
    const panel = document.querySelector("#resolution:not([inert]) #panel");
    const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (!panel || isTyping || isChord || document.querySelector("#keys-off:checked, #keys[open]")) return;
    if (!waiting?.isConnected) waitOn(null);
    if (take(panel, event.key)) event.preventDefault();
  },
  true,
);

document.addEventListener("pointerdown", () => waitOn(null));

// The odds follow what is typed, but for the question and the search, which change nothing.
document.addEventListener("input", ({ target }) => {
  if (target.matches("#panel input:not([type=checkbox], [type=radio], [data-find], #question)")) {
    target.form.dispatchEvent(new Event("typed"));
  }
});

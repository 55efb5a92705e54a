// The card of a linked Character or lore page, on hover, focus or a tap. `menus.js` fetches this.

const HOVER_MS = 250;
const MARGIN = 8;
const FRESH_MS = 60_000;

const card = Object.assign(document.createElement("div"), {
  id: "link-card",
  className: "card link-card",
  role: "tooltip",
  hidden: true,
});
const fetched = new Map();
let link = null;
let timer = null;

document.querySelector("main").append(card);

export function offer({ type, target, pointerType, defaultPrevented }) {
  if (type === "pointerover") {
    if (pointerType === "touch") return;
    clearTimeout(timer);
    timer = setTimeout(() => target.matches(":hover") && show(target), HOVER_MS);
  } else if (type === "focusin") {
    if (target.matches(":focus-visible")) show(target);
  } else if (defaultPrevented) {
    // A second tap follows the link, and so does the first if no card can be had.
    if (link === target) location.assign(target.href);
    else show(target).then((isShown) => isShown || link !== target || location.assign(target.href));
  }
}

function contentOf(address) {
  if (!fetched.has(address)) {
    const answer = fetch(`${address}card/`, { headers: { "HX-Request": "true" } });
    fetched.set(address, answer.then((one) => (one.ok ? one.text() : null)).catch(() => null));
    setTimeout(() => fetched.delete(address), FRESH_MS);
  }
  return fetched.get(address);
}

async function show(target) {
  if (link === target) return true;
  hide();
  link = target;
  const html = await contentOf(target.pathname);
  if (!html) return false;
  const content = document.createRange().createContextualFragment(html);
  await loadStyles(content.querySelector("link"));
  if (link !== target || !target.isConnected) return false;
  card.replaceChildren(content);
  card.hidden = false;
  target.setAttribute("aria-describedby", card.id);
  place();
  return true;
}

let styled = null;
function loadStyles(sheet) {
  sheet.remove();
  return (styled ??= new Promise((done) => {
    sheet.onload = sheet.onerror = done;
    document.head.append(sheet);
  }));
}

/** Below the link if there is room, and otherwise above it. */
function place() {
  if (card.hidden) return;
  const { left, top, bottom } = link.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  if (bottom <= 0 || top > clientHeight) return hide();
  const fitsBelow = bottom + card.offsetHeight + MARGIN < clientHeight;
  card.style.top = `${fitsBelow ? bottom + 4 : Math.max(MARGIN, top - card.offsetHeight - 4)}px`;
  card.style.left = `${Math.max(MARGIN, Math.min(left, clientWidth - card.offsetWidth - MARGIN))}px`;
}

function hide() {
  link?.removeAttribute("aria-describedby");
  link = null;
  card.hidden = true;
}

const isWithin = (element) => card.contains(element) || element === link;

// The pointer has time to cross from the link to its card.
document.addEventListener("pointerout", ({ target, pointerType }) => {
  if (pointerType === "touch" || !isWithin(target)) return;
  const left = link;
  setTimeout(() => {
    if (link === left && !link?.matches(":hover, :focus-visible") && !card.matches(":hover")) hide();
  }, HOVER_MS);
});
document.addEventListener("pointerdown", ({ target }) => isWithin(target) || hide());
document.addEventListener("focusin", ({ target }) => isWithin(target) || hide(), true);
document.addEventListener("htmx:afterSwap", () => link?.isConnected || hide());
document.addEventListener("scroll", place, true);
addEventListener("resize", place);
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || card.hidden) return;
    event.stopPropagation();
    hide();
  },
  true,
);

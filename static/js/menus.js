// Closes an open menu on Escape or on a click outside it.

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest?.("details.menu[open]")?.querySelector("summary").focus();
  closeMenus(null);
});

// On a phone a long row of tabs scrolls sideways: start with the current one in sight.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.clientWidth / 2;
}

// A link in prose has a card, whose script is fetched on first use. A tap only shows the card.
let isTouch;
for (const kind of ["pointerover", "focusin", "click"]) {
  document.addEventListener(kind, (event) => {
    if (kind === "pointerover") isTouch = event.pointerType === "touch";
    if (!event.target.matches?.(".linked") || event.defaultPrevented) return;
    if (isTouch && event.detail) event.preventDefault();
    import("./link-cards.js").then((cards) => cards.offer(event));
  });
}

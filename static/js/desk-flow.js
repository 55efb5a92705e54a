// Keeps the Creator's place as the middle column is renewed.

let place = null;

// On a phone the orders are a strip, and the one in hand may be off its end.
function showCurrent() {
  const link = document.querySelector(".queued-orders [aria-current]");
  const strip = link?.closest(".queued-orders");
  strip?.scrollBy(link.getBoundingClientRect().left - strip.clientWidth / 3, 0);
}

showCurrent();

// After a double click the next order is already there, with its own Roll under the pointer.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("#resolution :is(button, a)")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

// The box has the focus at once, so that no word typed while the column loads is taken for a key.
document.getElementById("to-writing").addEventListener("htmx:confirm", (event) => {
  if (document.getElementById("happened")) event.preventDefault();
  document.querySelector("#result [name=body]").focus();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "resolution") return;
  place = {
    inHand: detail.target.dataset.inHand,
    scroll: detail.target.scrollTop,
    isRefresh: detail.requestConfig.parameters.update !== undefined,
    isWriting: document.activeElement.closest(".desk-result") !== null,
    isToWriting: detail.requestConfig.elt.id === "to-writing",
  };
});

document.addEventListener("htmx:afterSettle", ({ target: column }) => {
  if (column.id !== "resolution" || !place) return;
  const { inHand, scroll, isRefresh, isWriting, isToWriting } = place;
  place = null;
  if (isToWriting) return document.querySelector("#result [name=body]").focus();
  const mistake = column.querySelector("[role=alert][data-focus], [aria-invalid=true]");
  const isSame = inHand === column.dataset.inHand && !column.querySelector(".just-rolled");
  if (isSame || isRefresh) column.scrollTop = scroll;
  if (isRefresh || isWriting) return;
  showCurrent();
  const advice = document.querySelector(".advice");
  if (column.querySelector(".just-rolled")) advice?.scrollTo(0, advice.scrollHeight);
  const isKept = isSame && column.contains(document.activeElement);
  const task = column.querySelector("[data-start]");
  if (isSame && task && !mistake) {
    if (!isKept) task.querySelector("[aria-current]")?.focus({ preventScroll: true });
    return task.scrollIntoView({ block: "start" });
  }
  if (isKept && !mistake) return;
  const next = mistake ?? column.querySelector("[data-focus]");
  next?.focus({ preventScroll: !mistake });
  if (!mistake && !isSame) column.scrollIntoView({ block: "start" });
});

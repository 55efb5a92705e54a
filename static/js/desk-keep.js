// A half-written note or answer waits in this tab while the Creator turns to another order.

const keyOf = (box) => `desk:${box.dataset.keep}`;

function restore() {
  for (const box of document.querySelectorAll("[data-keep]")) {
    box.value ||= sessionStorage.getItem(keyOf(box)) ?? "";
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.keep) sessionStorage.setItem(keyOf(target), target.value);
});

// Only a write that succeeded is redirected.
document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig, xhr } }) => {
  const box = requestConfig.elt.closest("form")?.querySelector("[data-keep]");
  const wasSent = xhr.status === 200 && !xhr.responseURL.endsWith(requestConfig.path);
  if (box && wasSent) sessionStorage.removeItem(keyOf(box));
});

document.addEventListener("htmx:afterSwap", restore);
restore();

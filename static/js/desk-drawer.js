// The drawer over the panel: whatever opened it closes it again, and gets the focus back.

const drawer = document.getElementById("drawer");
let opener = null;

drawer.dataset.scripted = "";

function close() {
  if (!drawer.firstElementChild) return;
  const hadFocus = drawer.contains(document.activeElement);
  drawer.replaceChildren();
  document.getElementById("resolution").inert = false;
  const link = document.getElementById(opener);
  if (hadFocus) (link?.closest("details.menu")?.firstElementChild ?? link)?.focus();
  opener = null;
}

// Notes are saved a moment after the last key, so closing waits until they are safe.
function closeWhenSaved() {
  const notes = drawer.querySelector("[data-notes][data-unsaved]");
  if (!notes) return close();
  notes.addEventListener("htmx:afterSettle", () => "unsaved" in notes.dataset || close(), {
    once: true,
  });
  notes.requestSubmit();
}

document.addEventListener(
  "click",
  (event) => {
    const link = event.target.closest("[data-opens], [data-closes]");
    if (!link || event.ctrlKey || event.metaKey) return;
    const isToggle = link.id === opener && link.dataset.opens !== "again";
    const isUnsaved = drawer.querySelector("[data-unsaved]") !== null;
    if (link.matches("[data-closes]") || isToggle || isUnsaved) {
      event.preventDefault();
      event.stopPropagation();
      closeWhenSaved();
    }
  },
  true,
);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.target.closest(".result-text, #keys")) closeWhenSaved();
});

drawer.addEventListener("input", ({ target }) => {
  target.closest("[data-notes]")?.setAttribute("data-unsaved", "");
});

addEventListener("beforeunload", (event) => {
  if (drawer.querySelector("[data-unsaved]")) event.preventDefault();
});

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  const { elt, verb, parameters } = detail.requestConfig;
  const column = document.getElementById("resolution");
  if (target.id === "notes-status") {
    const isSaved = !target.querySelector(".error, .errorlist");
    if (isSaved && parameters.notes === elt.elements.notes.value) delete elt.dataset.unsaved;
  } else if (target === drawer) {
    if (elt.matches("[data-opens]")) opener = elt.id;
    elt.closest("details.menu")?.removeAttribute("open");
    // A new condition is offered in the panel at once, with all that was ticked kept.
    if (verb === "post" && drawer.querySelector("[data-sheet]")) {
      column.inert = false;
      column.querySelector("[data-refresh]")?.click();
    }
    column.inert = true;
    const field = drawer.querySelector("[aria-invalid=true], textarea, [name=going], .inline-form input[type=text]");
    if (!document.activeElement.closest("#drawer, #id_view_as")) (field ?? drawer).focus();
  } else if (target === column) {
    if (parameters.update === undefined && !drawer.querySelector("[data-unsaved]")) close();
    column.inert = drawer.firstElementChild !== null;
  }
});

// The preview follows the choice of reader.
document.getElementById("id_view_as").addEventListener("change", () => {
  document.getElementById("preview-result").click();
});

// A condition that is left out of the result is no longer offered, or shown on its sheet.
document.getElementById("desk").addEventListener("changes-dropped", () => {
  if (drawer.querySelector("[data-sheet]")) close();
  document.querySelector("#resolution [data-refresh]")?.click();
  document.querySelector(".with-result button, #publish").focus();
});

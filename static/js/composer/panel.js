// A panel under the toolbar. It stands inside another's form, which Enter must not send.

export function makePanel(root, box, name, { opened, done }) {
  const panel = root.querySelector(`[data-for=${name}]`);
  const button = root.querySelector(`[data-panel=${name}]`);

  function show(isOpen) {
    panel.hidden = !isOpen;
    button.setAttribute("aria-expanded", isOpen);
  }

  function open() {
    root.dispatchEvent(new Event("composer:panel"));
    show(true);
    opened();
  }

  function close() {
    show(false);
    box.focus();
  }

  root.addEventListener("composer:panel", () => show(false));
  button.addEventListener("click", () => (panel.hidden ? open() : close()));
  panel.querySelector("[data-do]")?.addEventListener("click", done);
  panel.querySelector("[data-cancel]").addEventListener("click", close);
  panel.addEventListener("keydown", (event) => {
    const isDone = event.key === "Enter" && event.target.matches("input:not([type=file])");
    if (!isDone && event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (isDone) done();
    else close();
  });
  // These are not changes to the form around it.
  for (const kind of ["input", "change"]) {
    panel.addEventListener(kind, (event) => event.stopPropagation());
  }
  return { panel, open, close };
}

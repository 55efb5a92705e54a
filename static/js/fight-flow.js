// Keeps the Creator's place in a fight, as its views and menus come and go.

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-to-writing]") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.getElementById("to-writing").click();
});

// On the window, so as to come after the desk has placed the focus.
addEventListener("htmx:afterSettle", ({ target: column, detail: { requestConfig } }) => {
  if (column.id !== "resolution" || requestConfig.parameters.update) return;
  const { elt, parameters } = requestConfig;
  const isNewView = elt.matches("a, .fight-begin") || ["roll", "next"].includes(parameters.do);
  const start = column.querySelector(":is(.fight, .fight-begin, .fight-played) [data-focus]");
  if (!start || !isNewView || column.querySelector("[role=alert], .errorlist")) return;
  column.scrollTop = 0;
  column.scrollIntoView({ block: "start" });
  start.focus({ preventScroll: true });
});

// A row's menu may open under the foot of the table.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.matches(".fighter .menu[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
  },
  true,
);

// Keeps forms sendable, and shows why a request failed or was refused. What was typed stays.

const UNREACHED = "The site could not be reached. Your text is still here: try again in a moment.";
const REFUSAL = ":is(.errorlist[tabindex], .messages .error, [role=alert]:is(.error, .errorlist))";
const toast = document.getElementById("toast");

function say(message) {
  toast.textContent = message;
  toast.hidden = !message;
}

// Signing in again from another tab changes the token under this page.
function refreshToken(form) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  const field = form?.elements?.csrfmiddlewaretoken;
  if (token && field) field.value = token;
  return token;
}

document.addEventListener("submit", (event) => refreshToken(event.target), true);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const token = refreshToken(detail.elt.closest("form"));
  if (!token || detail.verb === "get") return;
  detail.headers["X-CSRFToken"] = token;
  if (detail.parameters.csrfmiddlewaretoken) detail.parameters.csrfmiddlewaretoken = token;
});

document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, successful } }) => {
  // A poll tries again by itself, and is not worth an alarm.
  if (elt.closest("[data-quiet]")) return;
  if (successful) return say("");
  if (!xhr.status) return;
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  say(`${isOurs ? xhr.responseText : "The server could not take that."} Your text is still here.`);
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail: { elt } }) => {
    if (elt.closest("[data-quiet]")) return;
    say(UNREACHED);
  });
}

toast.addEventListener("click", () => say(""));

// A plain form would end on the browser's error page, so when in doubt the site is asked first.
let reached = null;
document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const isInDoubt = !navigator.onLine || form.querySelector(".composer-trouble:not(:empty)");
  if (event.defaultPrevented || !isInDoubt || form === reached) return;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const icon = document.querySelector("link[rel=icon]").href;
  const answer = await fetch(icon, { cache: "no-store" }).catch(() => null);
  if (!answer?.ok) return say(UNREACHED);
  reached = form;
  form.requestSubmit(submitter);
  reached = null;
});

function showRefusal(area) {
  const refusal = area.querySelector(`${REFUSAL}:not(:empty, .toast)`);
  if (!refusal) return;
  for (let fold = refusal; (fold = fold.parentElement?.closest("details")); ) fold.open = true;
  refusal.tabIndex = -1;
  if (!document.activeElement.matches("[aria-invalid=true]")) refusal.focus({ preventScroll: true });
  refusal.scrollIntoView({ block: "center" });
}

// Left to htmx, `autofocus` would take the caret from one who is only asking for the odds.
document.addEventListener("htmx:afterSwap", () => {
  for (const one of document.querySelectorAll(`${REFUSAL}[autofocus]`)) one.autofocus = false;
});

// On the window, so as to come after any script that keeps the reader's place.
addEventListener("htmx:afterSettle", ({ target, detail: { requestConfig: asked } }) => {
  const wasPressed = ["submit", "click"].includes(asked?.triggeringEvent?.type);
  if (wasPressed && asked.verb === "post" && !asked.parameters.update) showRefusal(target);
});

showRefusal(document);

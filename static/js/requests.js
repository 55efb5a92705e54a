// Keeps forms sendable, and says so when a request fails. What was typed stays where it is.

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
    say("The site could not be reached. Your text is still here: try again in a moment.");
  });
}

toast.addEventListener("click", () => say(""));

// Quotes a post into the reply without leaving the page, and shows a post once it is sent.

document.addEventListener("click", async (event) => {
  const link = event.target.closest('.post a[href$="/quote/"]');
  if (!link) return;
  event.preventDefault();
  link.closest("details").open = false;
  const response = await fetch(link.href, { headers: { "HX-Request": "true" } }).catch(() => null);
  if (!response?.ok) return;
  const box = document.getElementById("reply").elements.body;
  box.focus();
  box.dispatchEvent(new CustomEvent("composer:insert", { detail: { text: await response.text() } }));
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "thread") return;
  history.replaceState(null, "", `${location.pathname.replace(/reply\/$/, "")}?page=last`);
  if (target.querySelector("#reply :is(.errorlist:not(:empty), .callout.error)")) return;
  const sent = [...target.querySelectorAll(".posts > .post")].at(-1);
  sent.tabIndex = -1;
  sent.focus({ preventScroll: true });
  sent.scrollIntoView({ block: "start" });
});

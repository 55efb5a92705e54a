// Asks for new posts while the tab is in sight, and lets them in without moving the page.

const EVERY = 15_000;
let before = null;

function poll() {
  const poller = document.getElementById("poll");
  if (poller && !document.hidden) htmx.trigger(poller, "poll");
}

setInterval(poll, EVERY);
document.addEventListener("visibilitychange", poll);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "poll" || !detail.shouldSwap) return;
  const form = document.getElementById("reply");
  const isWriting = form && (form.contains(document.activeElement) || form.elements.body.value);
  const top = form?.getBoundingClientRect().top;
  before = { form, isWriting, top, count: document.querySelectorAll(".posts > .post").length };
});

document.addEventListener("htmx:afterSwap", () => {
  if (!before) return;
  const { form, isWriting, top, count } = before;
  before = null;
  const { cursor, answered } = document.getElementById("poll").dataset;
  for (const id of answered.split(" ")) {
    const badge = document.querySelector(`#post-${id} [data-standing]`);
    if (badge) Object.assign(badge, { className: "badge good", textContent: "Answered" });
  }
  if (!form) return;
  form.querySelector("[name=shown][value^='posts=']").value = `posts=${cursor}`;
  const first = document.querySelectorAll(".posts > .post")[count];
  if (!isWriting || !first) return;
  const box = form.elements.body;
  const wasAt = box.getBoundingClientRect().top - form.getBoundingClientRect().top + top;
  tell(first);
  if (top < innerHeight) scrollBy(0, box.getBoundingClientRect().top - wasAt);
});

function tell(post) {
  const notice = document.getElementById("arrived");
  const link = Object.assign(document.createElement("a"), { href: `#${post.id}` });
  link.textContent = "Read it";
  const name = post.querySelector(".post-name").textContent;
  notice.replaceChildren(`${name} posted while you were writing. `, link);
  notice.hidden = false;
}

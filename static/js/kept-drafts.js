// Drafts that have not reached the site yet. They stay in this browser only until they have.

const PREFIX = "kh-draft:";

// Storage can be full, or forbidden.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const read = (name) => stored((storage) => JSON.parse(storage.getItem(name)));

export const newTab = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** Returns whether the browser took it. */
export function keep(draft) {
  const name = PREFIX + draft.draft_tab;
  return Boolean(stored((storage) => storage.setItem(name, JSON.stringify(draft)) ?? true));
}

export function forget(draft) {
  const name = PREFIX + draft.draft_tab;
  if (read(name)?.stamp <= draft.stamp) stored((storage) => storage.removeItem(name));
}

/** Ask as htmx does, so that a signed-out writer gets a refusal and not the sign-in page. */
export function post(url, fields, options = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  const headers = { "X-CSRFToken": token, "HX-Request": "true" };
  return fetch(url, { method: "POST", body, headers, ...options });
}

/** The site's answer, whose `state` is "away" or "signed-out" if it gave none. */
export async function send(draft) {
  // Only a small request may outlive its page.
  const options = { keepalive: draft.text.length < 15_000, signal: AbortSignal.timeout(20_000) };
  try {
    const response = await post("/drafts/save/", draft, options);
    if (response.status === 403) return { state: "signed-out" };
    const answer = await response.json();
    if (answer.state !== "refused") forget(draft);
    return answer;
  } catch {
    return { state: "away" };
  }
}

function sendAll() {
  const names = stored(Object.keys)?.filter((name) => name.startsWith(PREFIX)) ?? [];
  const drafts = names.map(read).filter(Boolean);
  return Promise.all(drafts.map(async (draft) => ({ draft, ...(await send(draft)) })));
}

const signOut = 'form[action="/accounts/logout/"]';

/** What earlier pages left behind, each with the site's answer. Another writer's is deleted. */
export const leftBehind = document.querySelector(signOut) ? sendAll() : Promise.resolve([]);

document.addEventListener("submit", async (event) => {
  if (!event.target.matches(signOut)) return;
  event.preventDefault();
  await sendAll();
  event.target.submit();
});

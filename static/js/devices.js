// Subscribes this browser to push, and marks its row among the person's devices.

const form = document.getElementById("subscribe");
const trouble = form.querySelector("[role=alert]");
const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = { iPhone: "iPhone", iPad: "iPad", Android: "Android", Windows: "Windows", Mac: "Mac", Linux: "Linux" };

const among = (names) => Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
const bytesOf = (key) => Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));

async function rowOf(subscription) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint));
  const hex = [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return document.querySelector(`[data-device="${hex}"]`);
}

async function subscribe(worker) {
  try {
    // Safari allows this only as the first thing that a tap does.
    const options = { userVisibleOnly: true, applicationServerKey: bytesOf(form.dataset.key) };
    const { endpoint, keys } = (await worker.pushManager.subscribe(options)).toJSON();
    const name = [among(BROWSERS), among(SYSTEMS)].filter(Boolean).join(" on ") || "A browser";
    for (const [field, value] of Object.entries({ name, endpoint, ...keys })) form.elements[field].value = value;
    form.requestSubmit();
  } catch {
    trouble.textContent =
      Notification.permission === "denied"
        ? "This browser blocks notifications from the site. Allow them in its settings, then try again."
        : "The browser could not reach its push service. Try again later.";
  }
}

async function start() {
  await navigator.serviceWorker.register(form.dataset.worker);
  const worker = await navigator.serviceWorker.ready;
  const subscription = await worker.pushManager.getSubscription();
  const row = subscription && (await rowOf(subscription));
  document.getElementById("no-push").hidden = true;
  if (row) return (row.querySelector("[data-this]").hidden = false);
  // One that this account does not have was turned off, has died, or is someone else's.
  await subscription?.unsubscribe();
  form.querySelector("button").addEventListener("click", () => subscribe(worker));
  form.hidden = false;
}

if ("serviceWorker" in navigator && "PushManager" in window) start().catch(() => null);

// Shows pushes. It handles no request and keeps no cache, so no page stays on the device.

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, navigate, tag } = event.data.json().notification;
  event.waitUntil(registration.showNotification(title, { body, tag, data: navigate }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data));
});

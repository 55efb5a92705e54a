// Offers this device's time zone: silently at sign-up, and by a button on the profile.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const field = document.querySelector("[name=time_zone]");
const button = document.querySelector("[data-use-device-zone]");

if (!button) {
  field.value = zone;
} else if (field.value !== zone && [...field.options].some(({ value }) => value === zone)) {
  button.textContent = `Use this device’s zone, ${zone.replaceAll("_", " ")}`;
  button.hidden = false;
  button.addEventListener("click", () => {
    field.value = zone;
    field.focus();
    button.hidden = true;
  });
}

// Marks on a fight's table. `w` or `s` goes to the next order's scale, and a number then marks it.

let sign = "";

function nextScale(table, key) {
  const all = [...table.querySelectorAll(`[data-mark="${key}"]`)].filter((one) => one.offsetParent);
  const here = document.activeElement;
  const row = here.closest(".fighter");
  const inRow = all.find((one) => row?.contains(one) && !one.contains(here));
  const isLater = (one) =>
    row?.compareDocumentPosition(one) === Node.DOCUMENT_POSITION_FOLLOWING;
  return inRow ?? all.find(isLater) ?? all[0];
}

function take(table, key) {
  const scale = document.activeElement.closest(".fighter-mark");
  if (key === "w" || key === "s") {
    nextScale(table, key)?.querySelector(":checked")?.focus();
  } else if (scale && "+-".includes(key)) {
    sign = key === "-" ? "-" : "";
    return true;
  } else if (scale && /^[0-3]$/.test(key)) {
    const radio = scale.querySelector(`[value="${Number(sign + key)}"]`);
    radio.focus();
    radio.click();
  } else {
    return false;
  }
  sign = "";
  return true;
}

document.addEventListener("keydown", (event) => {
  const table = document.querySelector("#resolution:not([inert]) #fight");
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (!table?.offsetParent || isTyping || isChord) return;
  if (document.querySelector("#keys-off:checked, #keys[open]")) return;
  if (take(table, event.key)) event.preventDefault();
});

// A modifier that is off for all is off for each, so a row's More must not show it ticked.
function hideWhatIsOff({ target }) {
  const table = target.closest?.("#fight");
  if (!table) return;
  const isOn = new Set([...table.querySelectorAll("[name=scene]:checked")].map((box) => box.value));
  for (const box of table.querySelectorAll(".fighter-field.ticks input")) {
    box.closest("label").hidden = !isOn.has(box.value);
  }
}

document.addEventListener("change", hideWhatIsOff);
document.addEventListener("toggle", hideWhatIsOff, true);

// A Krendel test has one skill: picking a chip clears the typed one, and typing puts the chip out.

document.addEventListener("input", ({ target }) => {
  const skills = target.closest("[data-one-skill]");
  if (!skills || !(target.type === "radio" ? target.checked : target.value)) return;
  if (target.type === "radio") skills.querySelector("[name=other_skill]").value = "";
  else for (const chip of skills.querySelectorAll(":checked")) chip.checked = false;
}, true);

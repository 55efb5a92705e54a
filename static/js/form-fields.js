// Reads and sets a form's fields by name, for every kind of draft.

export const fieldsCalled = (form, name) => [...form.elements].filter((one) => one.name === name);

export const valuesOf = (form, name) => new FormData(form).getAll(name);

/** Sets a field, and returns the values that the form has no place for. */
export function put(form, name, values) {
  const fields = fieldsCalled(form, name).filter(({ type }) => type !== "hidden");
  for (const field of fields) {
    const before = field.value;
    if (field.matches("[type=checkbox], [type=radio]")) field.checked = values.includes(field.value);
    else field.value = values[0] ?? "";
    if (field.selectedIndex === -1) field.value = before;
  }
  const now = valuesOf(form, name);
  return values.filter((value) => value && !now.includes(value));
}

/** Adds a hidden field. It comes last, so the site takes it before any other of its name. */
export function addHidden(form, name, value) {
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
}

/** So that no restored choice is out of sight. */
export function unfold(form, name) {
  for (const field of fieldsCalled(form, name)) {
    const isChosen = field.matches("[type=checkbox], [type=radio]") ? field.checked : field.value;
    const fold = field.closest("details");
    if (isChosen && field.value !== "0" && form.contains(fold)) fold.open = true;
  }
}

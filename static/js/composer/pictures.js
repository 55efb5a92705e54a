// Uploads a picture that was chosen, pasted or dropped, and puts its line in the text.

import { post } from "../kept-drafts.js";
import { insertBlock } from "./editing.js";
import { makePanel } from "./panel.js";

export function addPictures(root, box) {
  const { panel, open, close } = makePanel(root, box, "picture", { opened, done });
  const [chooser, alt] = panel.querySelectorAll("input");
  const problem = panel.querySelector(".errorlist");
  const button = panel.querySelector("[data-do]");

  function opened() {
    problem.textContent = "";
    (chooser.files.length ? alt : chooser).focus();
  }

  async function upload(picture) {
    const limit = Number(chooser.dataset.bytes);
    if (picture.size > limit) return { errors: [`A picture may be ${limit / 2 ** 20} MB at most.`] };
    try {
      const response = await post(panel.dataset.url, { picture, alt: alt.value });
      if (response.ok) return await response.json();
      const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
      return { errors: [isOurs ? await response.text() : "The server could not take that."] };
    } catch {
      return { errors: ["The site could not be reached. Try again in a moment."] };
    }
  }

  async function done() {
    if (button.disabled) return;
    const before = box.value.slice(0, box.selectionEnd);
    Object.assign(button, { disabled: true, textContent: "Adding…" });
    const { markup, errors } = await upload(chooser.files[0] ?? "");
    Object.assign(button, { disabled: false, textContent: "Add it" });
    problem.textContent = errors?.join(" ") ?? "";
    if (!markup) return;
    chooser.value = alt.value = "";
    close();
    insertAfter(before, markup);
  }

  // The writer may have gone on while it uploaded, and out of the secret that it was meant for.
  function insertAfter(before, markup) {
    const at = box.value.startsWith(before) ? before.length : box.selectionEnd;
    const [caret, length] = [box.selectionEnd, box.value.length];
    insertBlock(box, markup, at);
    const resumed = caret + box.value.length - length;
    if (caret > at) box.setSelectionRange(resumed, resumed);
  }

  function take(event, { files, types }) {
    // Word puts a picture of the words beside the words themselves.
    if (!files[0]?.type.startsWith("image/") || types.includes("text/plain")) return;
    event.preventDefault();
    chooser.files = files;
    open();
  }

  chooser.addEventListener("change", () => alt.focus());
  box.addEventListener("paste", (event) => take(event, event.clipboardData));
  box.addEventListener("drop", (event) => take(event, event.dataTransfer));
}

// All that a composer needs only once someone starts to write.

import { count } from "./count.js";
import { completeMentions } from "./mentions.js";
import { tidyPastes } from "./paste.js";
import { addPictures } from "./pictures.js";
import { pickReaders } from "./readers.js";
import { wireTools } from "./tools.js";

export { insertBlock } from "./editing.js";
export { choose, putBack } from "./restoring.js";

export function equip(root, box) {
  count(root, box);
  wireTools(root, box);
  tidyPastes(box);
  if (!root.dataset.names) return;
  const characters = charactersAt(root.dataset.names);
  // Fetched early, so that the picker still works if the network goes.
  characters();
  pickReaders(root, box, characters);
  completeMentions(root, box, characters);
  addPictures(root, box);
}

function charactersAt(url) {
  let asked = null;
  return () =>
    (asked ??= fetch(url, { headers: { "HX-Request": "true" } })
      .then(async (response) => (await response.json()).characters)
      .catch(() => (asked = null)));
}

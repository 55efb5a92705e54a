// All that a composer needs only once someone starts to write.

import { count } from "./count.js";
import { pickLanguage } from "./languages.js";
import { completeNames, links, mentions } from "./mentions.js";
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
  const kinds = [];
  if (root.dataset.links) {
    let targets = listAt(root.dataset.links, "targets");
    // A lore page may have been written in another tab meanwhile.
    box.addEventListener("focus", () => (targets = listAt(root.dataset.links, "targets")));
    kinds.push(links(() => targets()));
  }
  if (root.dataset.names) {
    const names = answerAt(root.dataset.names);
    const characters = async () => (await names())?.characters;
    // This fetches them early, so that the pickers still work if the network goes.
    pickLanguage(root, box, async () => (await names())?.languages);
    pickReaders(root, box, characters);
    kinds.push(mentions(characters));
    addPictures(root, box);
  }
  if (kinds.length) completeNames(root, box, kinds);
}

function listAt(url, name) {
  const answer = answerAt(url);
  return async () => (await answer())?.[name];
}

function answerAt(url) {
  let asked = null;
  return () =>
    (asked ??= fetch(url, { headers: { "HX-Request": "true" } })
      .then((response) => response.json())
      .catch(() => (asked = null)));
}

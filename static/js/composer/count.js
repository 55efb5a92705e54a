// Counts words, and characters once the limit is in sight. It never cuts.

const number = (n) => n.toLocaleString("en-GB");

export function count(root, box) {
  const shown = root.querySelector(".composer-count");
  const limit = Number(box.dataset.limit) || Infinity;

  function update() {
    const words = box.value.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
    // The site counts an emoji as one character, and `length` would count two.
    const length = [...box.value].length;
    const parts = [`${number(words)} ${words === 1 ? "word" : "words"}`];
    if (length > limit * 0.8) parts.push(`${number(length)} of ${number(limit)} characters`);
    if (length > limit) parts.push(`${number(length - limit)} too many`);
    shown.textContent = length ? parts.join(" · ") : "";
    shown.title = `${number(length)} of ${number(limit)} characters`;
    shown.classList.toggle("over", length > limit);
  }

  box.addEventListener("input", update);
  update();
}

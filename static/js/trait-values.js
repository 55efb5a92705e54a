// Shows what each empty Trait inherits, and how far a branch is from its average, as you type.

const FULL_BRANCH = 3;
const root = document.querySelector(".trait-fields > li");
const signed = (number) => (number > 0 ? `+${number}` : `${number}`.replace("-", "−"));

function settle(trait, inherited) {
  const input = trait.querySelector("input");
  const typed = Number.parseInt(input.value.replace(/[−–]/, "-").replaceAll(" ", ""), 10);
  const value = Number.isNaN(typed) ? inherited : typed;
  input.placeholder = signed(inherited);

  const children = [...trait.querySelectorAll(":scope > ul:not(.errorlist) > li")];
  const over = children.reduce((sum, child) => sum + settle(child, value) - value, 0);
  const isOff = over !== 0 && children.length >= FULL_BRANCH;
  const advice = `children are ${Math.abs(over)} ${over > 0 ? "over" : "under"}`;
  trait.querySelector("output").value = isOff ? advice : "";
  return value;
}

root.addEventListener("input", () => settle(root, 0));

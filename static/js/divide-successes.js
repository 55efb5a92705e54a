// Steppers for dividing Krendel successes, and a count of what is left. The server checks it again.

function read(form) {
  return [...form.querySelectorAll(".spend")].map((row) => ({
    row,
    input: row.querySelector("input"),
    count: Math.max(0, parseInt(row.querySelector("input").value, 10) || 0),
    cost: Number(row.dataset.cost),
    further: Number(row.dataset.further),
    most: Number(row.dataset.most) || Infinity,
    isMain: "main" in row.dataset,
  }));
}

// Karma has a cost below zero: it adds to what there is to spend.
const price = ({ count, cost, further }) => (count ? cost + further * (count - 1) : 0);
const left = (form, offers) => offers.reduce((sum, offer) => sum - price(offer), Number(form.dataset.divide));

// The offers after one step, or null if it cannot be made. The main effect gives way to the others.
function stepped(form, row, by) {
  const offers = read(form);
  const offer = offers.find((one) => one.row === row);
  offer.count += by;
  if (offer.count < 0 || (by > 0 && offer.count > offer.most)) return null;
  const main = offers.find((one) => one.isMain && one !== offer && one.count);
  while (main?.count && left(form, offers) < 0) main.count -= 1;
  return left(form, offers) >= 0 || (by < 0 && offer.cost > 0) ? offers : null;
}

function draw(form) {
  const offers = read(form);
  const spare = left(form, offers);
  const spent = offers.reduce((sum, offer) => sum + Math.max(0, price(offer)), 0);
  const pips = Object.assign(document.createElement("span"), { className: "pips" });
  for (let pip = 0; pip < Math.min(spent + spare, 40); pip++) {
    pips.append(Object.assign(document.createElement("i"), { className: pip < spent ? "spent" : "" }));
  }
  const words = spare < 0 ? `${-spare} too many` : spare ? `${spare} left, to spend or let lapse` : `All ${spent} spent`;
  const output = form.querySelector("output");
  output.replaceChildren(pips, words);
  output.classList.toggle("over", spare < 0);
  for (const button of form.querySelectorAll("[data-step]")) {
    button.hidden = false;
    button.ariaDisabled = String(!stepped(form, button.closest(".spend"), Number(button.dataset.step)));
  }
}

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-step]")?.form;
  if (!form) return;
  const offers = stepped(form, target.closest(".spend"), Number(target.dataset.step));
  for (const { input, count } of offers ?? []) input.value = count;
  draw(form);
});

document.addEventListener("input", ({ target }) => target.form?.matches("[data-divide]") && draw(target.form));

const drawAll = () => document.querySelectorAll("[data-divide]").forEach(draw);
document.addEventListener("htmx:afterSettle", drawAll);
drawAll();

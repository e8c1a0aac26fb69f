// One keypad for every roll, choice and number that is owed.
import { actions, all, make, on, one, press, submits } from "./dom.js";
import { isGm, send } from "./send.js";

const MOST_KEYS = 20;
let chosen, ask, faces, byTotal, busy, calledOut;

const asks = () => all("[data-ask]");

// The sides of the die whose face comes next, and whether it is one that exploded; null once all are in.
function due() {
  let at = 0;
  for (const [count, sides, explodes] of ask.pools) {
    for (let die = 0; die < count; die++) {
      let again = false;
      do {
        if (at === faces.length) return { sides, again };
        again = faces[at++] === sides && explodes;
      } while (again);
    }
  }
  return null;
}

function choose(button) {
  chosen = button?.dataset.ask;
  ask = chosen && JSON.parse(chosen);
  faces = [];
  byTotal = ask?.total && isGm; // players call out totals
  one("#pad").hidden = !ask;
  if (!ask) return;
  draw();
  if (isGm && document.activeElement === document.body)
    one("#pad-number:not([hidden]) input")?.focus({ preventScroll: true });
}

function draw() {
  const die = byTotal ? null : due();
  const key = (label, onclick) => make("button", { onclick }, label);
  const keys = ask.options.map((option) => key(option, () => answer({ choices: { [ask.key]: option } })));
  for (let face = 1; die?.sides <= MOST_KEYS && face <= die.sides; face++) keys.push(key(face, () => rolled(face)));
  const sofar = faces.length ? `${faces.join(" + ")}. ` : "";
  const wanted = die
    ? `${sofar}${die.again ? "It explodes: roll that" : "What shows on the"} d${die.sides}${die.again ? " again." : "?"}`
    : "";
  one("#pad-says").textContent =
    wanted || (byTotal ? "The total, bonus included:" : keys.length ? "Choose:" : "The number:");
  one("#pad-keys").replaceChildren(...keys);
  one("#pad-keys").className = die ? `faces d${die.sides}` : "menu";
  one("#pad-number").hidden = keys.length > 0;
  one("#pad-number").reset();
  one("#pad-auto").hidden = !ask.pools.length;
  one("#pad-auto").textContent = isGm ? "Roll it" : "Roll for me";
  one("#pad-back").hidden = !faces.length;
  one("#pad-mode").hidden = !ask.total || faces.length > 0;
  one("#pad-mode").textContent = byTotal ? "Enter faces" : "Enter a total";
}

async function answer(given) {
  if (busy) return;
  busy = true;
  const answered = chosen;
  const done = await send({ type: "answer", owed: ask.owed, ...given });
  busy = false;
  if (chosen === answered) faces = [];
  if (!done && ask) draw();
}

function rolled(face) {
  if (busy) return;
  faces.push(face);
  due() ? draw() : answer({ dice: { [ask.key]: faces } });
}

function refresh() {
  const section = one("#owed");
  if (!section) return;
  const arrived = section.hidden;
  section.hidden = !one(".asks li");
  // A roll that is on a player's own phone takes over the GM's screen only once the GM has taken to entering them.
  calledOut &&= !section.hidden;
  const first = one("[data-ask]:not([data-theirs])") ?? (calledOut ? asks()[0] : null);
  if (!asks().some((button) => button.dataset.ask === chosen)) choose(first);
  for (const button of asks()) press(button, button.dataset.ask === chosen);
  one("#pad-all").hidden = asks().length < 2;
  if (arrived && ask) scrollTo(0, 0);
}

submits.number = (form) => {
  const number = Number(one("input", form).value);
  if (byTotal) return answer({ dice: { [ask.key]: number } });
  return ask.pools.length ? rolled(number) : answer({ choices: { [ask.key]: number } });
};
actions.rollForMe = () => answer({ auto: true, keys: [ask.key] });
actions.rollAll = async () => {
  const rolls = asks()
    .map((button) => JSON.parse(button.dataset.ask))
    .filter(({ pools }) => pools.length);
  for (const owed of new Set(rolls.map((each) => each.owed))) await send({ type: "answer", owed, auto: true });
};
actions.padMode = () => ((byTotal = !byTotal), draw());
actions.padBack = () => (faces.pop(), draw());

on("live", refresh);
on("click", ({ target }) => {
  const button = target.closest("[data-ask]");
  if (!button) return;
  calledOut = true;
  choose(button);
  refresh();
});

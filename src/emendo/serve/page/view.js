// Draw the underlines, the lists and the card. The writer's text only ever becomes text nodes.

import { sharedEnds } from "./draft.js";

const LISTED = 100;

export const $ = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function ofKind(mark, element) {
  element.dataset.kind = mark.kind;
  return element;
}

/** Redraw only the items whose keys differ, so that a keystroke in a long text stays quick. */
function redraw(parent, items, draw) {
  const old = [...parent.children];
  const [head, tail] = sharedEnds(...[old, items].map((list) => list.map(({ key }) => key)));
  for (const element of old.slice(head, old.length - tail)) element.remove();
  for (const item of items.slice(head, items.length - tail)) {
    parent.insertBefore(Object.assign(draw(item), { key: item.key }), old[old.length - tail] ?? null);
  }
}

export function drawUnderlines(text, marks) {
  let start = 0;
  let next = 0;
  const lines = text.split("\n").map((line) => {
    const own = [];
    for (; marks[next]?.start <= start + line.length; next++) {
      own.push({ from: marks[next].start - start, to: marks[next].end - start, kind: marks[next].kind });
    }
    start += line.length + 1;
    return { line, own, key: `${line}\n${JSON.stringify(own)}` };
  });
  redraw($("underlines"), lines, ({ line, own }) => {
    const element = make("div");
    let position = 0;
    for (const mark of own) {
      element.append(line.slice(position, mark.from), ofKind(mark, make("mark", {}, line.slice(mark.from, mark.to))));
      position = mark.to;
    }
    element.append(line.slice(position));
    return element;
  });
  $("text").scrollTop = 0;
}

export function drawSuggestions(marks) {
  const items = marks.slice(0, LISTED).map((mark) => ({ mark, key: `${mark.message}\n${mark.original}` }));
  redraw($("suggestions"), items, ({ mark }) => {
    const parts = [make("del", {}, mark.original), make("ins", {}, mark.choices[0]), make("small", {}, mark.kind)];
    return make("li", {}, ofKind(mark, make("button", { ariaLabel: mark.message }, ...parts)));
  });
}

export function drawDictionary(words) {
  $("dictionary").hidden = !words.length;
  redraw($("words"), words.map((key) => ({ key })), ({ key }) =>
    make("li", {}, make("button", { value: key, ariaLabel: `Remove ${key} from the dictionary` }, key)));
}

export function drawCount(text) {
  const words = text.match(/\p{sc=Han}|[\p{L}\p{N}](?:(?!\p{sc=Han})\S)*/gu)?.length ?? 0;
  $("count").textContent = words ? counted(words, "word") : "";
}

const underlines = () => [...$("underlines").querySelectorAll("mark")];

/** The number of the underline at a point of the window, or -1. */
export function underlineAt(x, y) {
  const holds = (box) => box.left - 2 <= x && x <= box.right + 2 && box.top - 4 <= y && y <= box.bottom + 6;
  return underlines().findIndex((element) => [...element.getClientRects()].some(holds));
}

export function fillCard(mark) {
  ofKind(mark, $("card"));
  $("kind").textContent = mark.kind;
  $("message").textContent = mark.message;
  $("learn").hidden = !mark.learnable;
  $("choices").replaceChildren(...mark.choices.map((value, index) => {
    const label = value.trim() || `Remove “${mark.original.trim()}”`;
    return make("button", { value, className: index ? "" : "primary", ariaLabel: `Accept: ${label}` }, label);
  }));
}

/** Put the card under an underline, or hide it if the number is -1. */
export function placeCard(number) {
  for (const element of document.querySelectorAll(".open")) element.classList.remove("open");
  const card = $("card");
  card.hidden = number < 0;
  if (card.hidden) return;
  const underline = underlines()[number];
  underline.classList.add("open");
  $("suggestions").children[number]?.firstChild.classList.add("open");
  const box = [...underline.getClientRects()].at(-1);
  const sheet = $("sheet").getBoundingClientRect();
  const left = Math.min(box.left - sheet.left - 16, sheet.width - card.offsetWidth - 9);
  card.style.left = `${Math.max(left, 7)}px`;
  card.style.top = `${box.bottom - sheet.top + 10}px`;
}

export function revealCard() {
  for (const element of [document.querySelector("mark.open"), $("card")]) {
    element.scrollIntoView({ block: "nearest" });
  }
}

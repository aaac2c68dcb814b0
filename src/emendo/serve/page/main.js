// Connect the writer's actions to the draft, the server and the view.

import { Draft } from "./draft.js";
import { findMarks } from "./server.js";
import * as storage from "./storage.js";
import * as view from "./view.js";

const PAUSE = 500;
const RETRY = 3000;
const EXAMPLE = `My first week in Edinburgh

Last month I moved to Edinburgh for study engineering. When I arrived to the station, my landlady \
Siobhan were waiting for me with a umbrella.

The city is beautifull, and there is many old buildings. However the weather changes quickly. \
I am looking forward to see my family in december.`;

const { $ } = view;
const area = $("text");
const draft = new Draft(storage.savedText(), storage.savedDictionary());
let key = storage.savedKey();
let shown = draft.now;
let checked = null; // the marks are the server's own for this state of the draft
let failure = null;
let opened = null; // the mark whose card is open
let asking = false;
let composing = false; // an input method has unfinished text, which must be left alone
let timer;

const isChecked = () =>
  !draft.now.text.trim() || (checked?.text === draft.now.text && checked.dictionary === draft.now.dictionary);

function render() {
  const { text, marks, dictionary } = draft.now;
  storage.save(shown, draft.now);
  shown = draft.now;
  view.drawUnderlines(text, marks);
  view.drawSuggestions(marks);
  view.drawDictionary(dictionary);
  if (isChecked() || failure) view.drawCount(text); // not at each keystroke
  const same = (mark) => mark.start === opened.start && String(mark.choices) === String(opened.choices);
  opened = (opened && marks.find(same)) ?? null;
  if (!opened && $("card").contains(document.activeElement)) area.focus({ preventScroll: true });
  view.placeCard(marks.indexOf(opened));
  const found = marks.length ? view.counted(marks.length, "suggestion") : "No suggestions";
  const status = !text.trim() ? "" : isChecked() ? found : failure?.message ?? "Checking…";
  if ($("status").textContent !== status) $("status").textContent = status;
  $("status").classList.toggle("failed", Boolean(failure) && !isChecked());
  const clean = isChecked() && !marks.length ? "Nothing to suggest." : "";
  $("nothing").textContent = text.trim() ? clean : "They appear here as you write.";
  $("example").hidden = Boolean(text);
  $("copy").disabled = !text;
  $("accept-all").disabled = !marks.length;
  $("undo").disabled = !draft.canUndo;
  $("redo").disabled = !draft.canRedo;
}

function checkAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(check, delay);
}

/** One request at a time. What is typed meanwhile is sent when it returns. */
async function check() {
  if (asking || composing || isChecked()) return;
  const sent = draft.now;
  asking = true;
  try {
    const marks = await findMarks(sent.text, sent.dictionary, key);
    if (sent.dictionary === draft.now.dictionary) draft.suggest(sent.text, marks);
    checked = sent.text === draft.now.text ? sent : null;
    failure = null;
  } catch (error) {
    failure = error;
  }
  asking = false;
  $("key-form").hidden = failure?.status !== 401;
  if (failure?.status === 503) checkAfter(RETRY);
  else if (!failure || sent.text !== draft.now.text) checkAfter(PAUSE);
  render();
}

/** Change the draft other than by typing, and give the keyboard back to the text. */
function act(change) {
  if (composing) area.blur(); // which commits the unfinished text
  change();
  opened = checked = null;
  if (area.value !== draft.now.text) area.value = draft.now.text;
  area.setSelectionRange(draft.now.caret, draft.now.caret);
  render();
  if (!matchMedia("(pointer: coarse)").matches) area.focus({ preventScroll: true });
  checkAfter(0);
}

function open(mark, takeFocus) {
  opened = mark ?? null;
  if (mark) view.fillCard(mark);
  view.placeCard(draft.now.marks.indexOf(opened));
  if (mark) view.revealCard();
  if (mark && takeFocus) $("choices").firstChild.focus({ preventScroll: true });
}

function openNext(backwards) {
  const { marks } = draft.now;
  const caret = area.selectionStart;
  if (opened) open(marks.at((marks.indexOf(opened) + (backwards ? -1 : 1)) % marks.length), true);
  else if (backwards) open(marks.findLast((mark) => mark.start < caret) ?? marks.at(-1), true);
  else open(marks.find((mark) => mark.end > caret) ?? marks[0], true);
}

function onKey(event) {
  if (event.isComposing || event.target === $("key")) return;
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const inCard = $("card").contains(event.target);
  if (event.key === "F8" || command === ".") openNext(event.shiftKey);
  else if (command === "z" || command === "y") {
    act(() => (command === "y" || event.shiftKey ? draft.redo() : draft.undo()));
  } else if (inCard && ["Delete", "Backspace"].includes(event.key)) $("dismiss").click();
  else if (event.key === "Escape" && opened) {
    if (inCard) area.setSelectionRange(opened.end, opened.end);
    area.focus({ preventScroll: true });
    open(null);
  } else return;
  event.preventDefault();
}

function onButtons(list, handle) {
  $(list).addEventListener("click", ({ target }) => target.closest("button") && handle(target.closest("button")));
}

let step; // how the coming input joins the history
area.addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history")) {
    event.preventDefault();
    act(() => (event.inputType === "historyUndo" ? draft.undo() : draft.redo()));
  } else if (!composing) {
    const wholesale = area.selectionStart !== area.selectionEnd || /Paste|Drop/.test(event.inputType);
    step = wholesale ? "new" : undefined;
    draft.now.caret = area.selectionEnd;
  }
});
area.addEventListener("input", () => {
  draft.type(area.value, area.selectionEnd, step);
  step = composing ? "same" : undefined;
  opened = checked = null;
  render();
  checkAfter(PAUSE);
});
area.addEventListener("compositionstart", () => {
  composing = true;
  step = "new";
});
area.addEventListener("compositionend", () => {
  composing = false;
  step = undefined;
  checkAfter(PAUSE);
});
area.addEventListener("click", ({ clientX, clientY }) => {
  const selecting = area.selectionStart !== area.selectionEnd;
  open(selecting ? null : draft.now.marks[view.underlineAt(clientX, clientY)]);
});
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", ({ target }) => target.closest("#card, #text") || open(null));
window.addEventListener("resize", () => view.placeCard(draft.now.marks.indexOf(opened)));

onButtons("choices", (button) => act(() => opened && draft.accept(new Map([[opened, button.value]]))));
onButtons("words", (button) => act(() => draft.forget(button.value)));
onButtons("suggestions", (button) => {
  open(draft.now.marks[[...$("suggestions").children].indexOf(button.parentNode)], true);
});
$("dismiss").onclick = () => act(() => opened && draft.dismiss(opened));
$("learn").onclick = () => act(() => opened && draft.learn(opened));
$("undo").onclick = () => act(() => draft.undo());
$("redo").onclick = () => act(() => draft.redo());
$("example").onclick = () => act(() => draft.type(EXAMPLE, 0, "new"));
$("accept-all").onclick = () =>
  act(() => draft.accept(new Map(draft.now.marks.map((mark) => [mark, mark.choices[0]]))));
$("copy").onclick = async () => {
  area.select();
  try {
    await navigator.clipboard.writeText(area.value);
    area.setSelectionRange(draft.now.caret, draft.now.caret);
    $("status").textContent = "Copied";
  } catch {
    $("status").textContent = "Selected: now copy it"; // the clipboard needs HTTPS or localhost
  }
};
$("key-form").onsubmit = (event) => {
  event.preventDefault();
  key = $("key").value.replace(/[^ -~]/g, "").trim();
  storage.saveKey(key);
  area.focus();
  check();
};

area.value = draft.now.text;
render();
check();

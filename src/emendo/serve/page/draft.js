// The text, its suggestions and the writer's decisions, with one history that undoes them all.
// A mark is {start, end, original, choices, kind, message}, with offsets as JavaScript counts them.

const HISTORY = 200;
const TYPING_PAUSE = 1000;

/** The marks that a change from one text to another leaves whole, in their new places. */
function carry(marks, before, after) {
  if (before === after) return marks;
  const most = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return marks.flatMap((mark) => {
    if (mark.end < head) return [mark];
    if (mark.start > before.length - tail) return [moved(mark, after.length - before.length)];
    // A mark beside the change stays, unless its word has grown.
    const letter = /[\p{L}\p{N}]/u;
    if (mark.end === head) return letter.test(after[head] ?? "") ? [] : [mark];
    const joined = letter.test(after[after.length - tail - 1] ?? "");
    const stays = mark.start === before.length - tail && !joined;
    return stays ? [moved(mark, after.length - before.length)] : [];
  });
}

const moved = (mark, by) => ({ ...mark, start: mark.start + by, end: mark.end + by });
const identity = (mark) => `${mark.start} ${mark.end} ${mark.choices[0]}`;

export class Draft {
  #past = [];
  #future = [];
  #lastTyped = -Infinity;

  constructor(text, dictionary) {
    this.now = { text, caret: text.length, dictionary, marks: [], dismissed: [] };
  }

  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }

  /** Keystrokes are undone together until a pause. `step` is "new" or "same" to overrule that. */
  type(text, caret, step) {
    const { text: before, marks, dismissed } = this.now;
    const paused = performance.now() - this.#lastTyped > TYPING_PAUSE;
    const change = { text, caret, marks: carry(marks, before, text), dismissed: carry(dismissed, before, text) };
    if (step === "new" || (paused && step !== "same")) this.#commit(change);
    else this.now = { ...this.now, ...change };
    if (step !== "new") this.#lastTyped = performance.now();
  }

  /** Take the server's marks for a text that may have changed since. */
  suggest(checked, marks) {
    const dismissed = new Set(this.now.dismissed.map(identity));
    const current = carry(marks, checked, this.now.text);
    this.now = { ...this.now, marks: current.filter((mark) => !dismissed.has(identity(mark))) };
  }

  /** `choices` maps marks, in order, to their new words. */
  accept(choices) {
    const { text, marks, dismissed } = this.now;
    const growth = [];
    let written = "";
    let position = 0;
    for (const [mark, choice] of choices) {
      written += text.slice(position, mark.start) + choice;
      position = mark.end;
      growth.push([position, written.length - position]);
    }
    const follow = (mark) => moved(mark, growth.findLast(([end]) => end <= mark.start)?.[1] ?? 0);
    this.#commit({
      text: written + text.slice(position),
      caret: written.length,
      marks: marks.filter((mark) => !choices.has(mark)).map(follow),
      dismissed: dismissed.map(follow),
    });
  }

  dismiss(mark) {
    const { marks, dismissed } = this.now;
    const rest = marks.filter((other) => other !== mark);
    this.#commit({ caret: mark.end, marks: rest, dismissed: [...dismissed, mark] });
  }

  learn(mark) {
    const word = mark.original.trim();
    const marks = this.now.marks.filter((other) => other.original.trim() !== word);
    this.#commit({ caret: mark.end, marks, dictionary: [...new Set([...this.now.dictionary, word])] });
  }

  forget(word) {
    this.#commit({ dictionary: this.now.dictionary.filter((other) => other !== word) });
  }

  undo() { this.#travel(this.#past, this.#future); }
  redo() { this.#travel(this.#future, this.#past); }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.now);
    this.now = from.pop();
    this.#lastTyped = -Infinity;
  }

  #commit(change) {
    this.#past = [...this.#past.slice(1 - HISTORY), this.now];
    this.#future = [];
    this.now = { ...this.now, ...change };
    this.#lastTyped = -Infinity;
  }
}

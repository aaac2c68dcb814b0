// The text, its suggestions and the writer's decisions, with one history that undoes them all.
// A mark is {start, end, original, choices, kind, message}, with offsets as JavaScript counts them.

const HISTORY = 200;
const TYPING_PAUSE = 1000;

/**
 * The marks that stand `margin` or more from what differs between two texts, in their new places.
 * A suggestion needs a margin, since the comma that it asks for may just have been typed.
 */
function carry(marks, before, after, margin = 1) {
  if (before === after) return marks;
  const [head, tail] = sharedEnds(before, after);
  return marks.flatMap((mark) => {
    if (mark.end + margin <= head) return [mark];
    return mark.start - margin >= before.length - tail ? [moved(mark, after.length - before.length)] : [];
  });
}

/** How many items two sequences share at the start, and how many more at the end. */
export function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let head = 0;
  let tail = 0;
  while (head < most && one[head] === other[head]) head++;
  while (tail < most - head && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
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
    const change = { text, caret, marks: carry(marks, before, text), dismissed: carry(dismissed, before, text, 0) };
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

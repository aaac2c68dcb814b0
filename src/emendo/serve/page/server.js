// Ask the server for a text's marks.

const KINDS = { SPELL: "Spelling", ORTH: "Spelling", PUNCT: "Punctuation" };

export class Refusal extends Error {
  constructor(status, cause) {
    super(cause[0].toUpperCase() + cause.slice(1));
    this.status = status;
  }
}

export async function findMarks(text, dictionary, key) {
  let reply, result;
  try {
    reply = await fetch("api/correct", {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ text, keep: dictionary, widen: true }),
    });
    result = await reply.json();
  } catch {
    throw new Refusal(503, "the server does not answer: trying again");
  }
  if (!reply.ok) throw new Refusal(reply.status, result.error ?? `error ${reply.status}`);
  // The server counts code points, and JavaScript counts an emoji as two.
  let point = 0;
  let unit = 0;
  const place = (wanted) => {
    for (; point < wanted; point++) unit += text.codePointAt(unit) > 0xffff ? 2 : 1;
    return unit;
  };
  return result.edits.map((edit) => ({
    start: place(edit.start),
    end: place(edit.end),
    original: edit.original,
    choices: [...new Set([edit.replacement, ...edit.alternatives])],
    kind: KINDS[edit.type.slice(2)] ?? "Grammar",
    message: edit.message,
    learnable: edit.type === "R:SPELL" || edit.type === "R:ORTH" || edit.type === "R:NOUN",
  }));
}

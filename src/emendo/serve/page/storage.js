// What outlives the page. A tab keeps its own draft, and a new tab starts from the latest.

function read(store, name) {
  try {
    return JSON.parse(window[store].getItem(`emendo.${name}`));
  } catch {
    return null;
  }
}

function write(store, name, value) {
  try {
    window[store].setItem(`emendo.${name}`, JSON.stringify(value));
  } catch {
    // Storage is full or switched off, and the page works without it.
  }
}

export const savedText = () => read("sessionStorage", "text") ?? read("localStorage", "text") ?? "";
export const savedDictionary = () => read("localStorage", "dictionary") ?? [];
export const savedKey = () => read("sessionStorage", "key") ?? "";
export const saveKey = (key) => write("sessionStorage", "key", key);

/** Save only what changed, since another tab may have added words of its own. */
export function save(before, now) {
  if (now.text !== before.text) {
    write("sessionStorage", "text", now.text);
    write("localStorage", "text", now.text);
  }
  if (now.dictionary !== before.dictionary) {
    const others = savedDictionary().filter((word) => !before.dictionary.includes(word));
    write("localStorage", "dictionary", [...new Set([...others, ...now.dictionary])]);
  }
}

// Keys and clicks. None may answer an item that has not been seen, or give another level than was typed.

const TIME_TO_SEE = 300; // Milliseconds, as below. Nobody takes in an item faster.
const PAUSE_IN_TYPING = 800;

function stopwatch(duration, onChange = () => {}) {
  let timer = null;
  const stop = () => {
    clearTimeout(timer);
    timer = null;
    onChange(false);
  };
  const start = () => {
    clearTimeout(timer);
    timer = setTimeout(stop, duration);
    onChange(true);
  };
  return { start, stop, isRunning: () => timer !== null };
}

const justShown = stopwatch(TIME_TO_SEE, (running) => $("choices").setAttribute("aria-disabled", running));
const justKeyed = stopwatch(PAUSE_IN_TYPING);
const strayTyping = stopwatch(PAUSE_IN_TYPING);
let typedSoFar = "";

const choices = () => [...$("choices").children];
const isItemOnShow = () => !$("controls").hidden && getComputedStyle($("main")).visibility === "visible";

function setTyped(keys) {
  if (typedSoFar && !keys) say("");
  typedSoFar = keys;
  for (const button of choices()) button.classList.toggle("typed", button.dataset.keys === keys);
  $("status").classList.toggle("waiting", Boolean(keys));
}

function awaitReading() {
  if (typedSoFar) strayTyping.start(); // The 2 of an interrupted -2 is no answer.
  setTyped("");
  justShown.start();
}

function onChoiceClick(event) {
  const button = event.target.closest("button");
  // Enter would answer the next item if the button kept the focus, as would the second half of a double click.
  $("main").focus({ preventScroll: true });
  if (button && event.detail < 2 && !justShown.isRunning()) answer(button.value);
}

function answerByKey(button) {
  setTyped("");
  if (!isItemOnShow()) return;
  if (justShown.isRunning()) {
    justShown.start();
    say("Too soon: this item has only just appeared.");
  } else if (answer(button.value)) justKeyed.start();
}

// Someone is writing a note without being in its box. An answer a moment ago was the first letter of it.
function onStrayKey() {
  setTyped("");
  strayTyping.start();
  const hint = "Not a choice, so keys wait until you pause. To write a note, press N first.";
  if (justKeyed.isRunning()) undo(`Taken back. ${hint}`);
  else if (!$("status").textContent.endsWith(hint)) say(hint);
  justKeyed.stop();
}

// A level that another begins with, as 10 does with 1, waits for Enter. A timeout could record the wrong one.
function onChoiceKey(keys, candidates) {
  const exact = candidates.find((button) => button.dataset.keys === keys);
  if (exact && candidates.length === 1) return answerByKey(exact);
  setTyped(keys);
  say(exact ? `${keys}… Press Enter for ${keys}, or type on.` : `${keys}… Type the rest of the level.`);
}

function onFieldKey(event) {
  // In a note, Enter starts a new line: what follows it must not be taken for answers.
  const ends = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
  if (!ends) return;
  event.preventDefault();
  $("main").focus({ preventScroll: true });
}

function nameOf({ key, code }) {
  if (key === "−") return "-";
  // On a keyboard without Latin letters, a key goes by its place.
  return (/^[ -~]+$/.test(key) ? key : code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

function onKey(event) {
  if (event.isComposing || !event.key) return;
  if (event.target.matches("textarea, input")) return onFieldKey(event);
  const key = nameOf(event);
  const isCharacter = [...event.key].length === 1;
  if (event.altKey || ((event.ctrlKey || event.metaKey) && (key !== "z" || event.shiftKey))) return;
  // A key that is held down may leaf through items, but never answer them.
  if (event.repeat && (isCharacter || key === "enter") && key !== " ") return event.preventDefault();
  if (strayTyping.isRunning() && isCharacter) {
    event.preventDefault();
    return onStrayKey();
  }
  if (typedSoFar && ["enter", "escape", "backspace"].includes(key)) {
    event.preventDefault();
    const exact = key === "enter" && choices().find((button) => button.dataset.keys === typedSoFar);
    return exact ? answerByKey(exact) : setTyped("");
  }
  const keys = isCharacter ? typedSoFar + key : null;
  const candidates = choices().filter((button) => keys && button.dataset.keys.startsWith(keys));
  const shortcuts = [...document.querySelectorAll("button[id][aria-keyshortcuts]")];
  const shortcut = shortcuts.find((button) => button.getAttribute("aria-keyshortcuts").toLowerCase() === key);
  if (!candidates.length && !shortcut && (!isCharacter || key === " " || key === "+")) return;
  event.preventDefault();
  if (candidates.length) return onChoiceKey(keys, candidates);
  // A letter hard on the heels of an answer is the rest of a word, as in "Proof".
  const isInWord = justKeyed.isRunning() && (saving || justShown.isRunning()) && ["n", "r", "u"].includes(key);
  if (!shortcut || isInWord) return onStrayKey();
  setTyped("");
  if (!isCharacter || key === "z") justKeyed.stop();
  else if (justKeyed.isRunning()) justKeyed.start();
  shortcut.click();
}

// Moving between items and answering them. The script before this one says where answers go: it gives `store`,
// `entries`, `criteria` and `answerTo`.

let current = null;
let drawnCriterion = null;
let saving = null;
const earlierLabels = [];

const isOpen = (entry) => !answerTo(entry).label;

// A time never goes back, though the clock may, or the last answer may be from a device whose clock ran ahead.
const timeAfter = (last) => new Date(Math.max(Date.now(), Date.parse(last) + 1 || 0)).toISOString();

function neighbour(step) {
  if (!current) return step < 0 ? entries.at(-1) : undefined;
  return step < 0 || store.mayPass(current) ? entries[entries.indexOf(current) + step] : undefined;
}

function drawProgress() {
  const label = current ? answerTo(current).label : "";
  for (const button of choices()) button.setAttribute("aria-pressed", button.value === label);
  $("back").disabled = !neighbour(-1);
  $("next").disabled = !neighbour(1);
  $("undo").disabled = !earlierLabels.length;
  $("clear").disabled = !label;
  $("annotate").disabled = !current;
  store.drawProgress();
}

function drawNote() {
  const notes = current ? answerTo(current).notes : "";
  if ($("note").value !== notes) $("note").value = notes;
  $("note").dir = direction(notes);
}

function drawItem() {
  $("item").replaceChildren(...(current?.parts ?? []).map(drawPart));
}

// With null, there is nothing to label.
function show(entry) {
  $("note").blur();
  $("note").classList.remove("opened");
  current = entry;
  $("controls").hidden = !entries.length;
  for (const id of ["tools", "question", "choices", "note"]) $(id).hidden = !entry;
  if (entry) {
    const criterion = criteria.get(entry.criterion);
    if (drawnCriterion !== criterion.id + criterion.version) drawCriterion(criterion);
    drawnCriterion = criterion.id + criterion.version;
    $("instructions").textContent = packet.instructions[entry.purpose];
    store.onShow(entry);
  }
  drawItem();
  drawNote();
  drawProgress();
  showCodebook(false);
  $("main").scrollTop = 0;
  $("main").focus({ preventScroll: true });
  awaitReading();
}

function showUnlabelled() {
  const ahead = entries.slice(entries.indexOf(current) + 1);
  show(ahead.find(isOpen) ?? entries.find(isOpen) ?? store.afterTheLast());
}

function move(step) {
  if (!saving && neighbour(step)) show(neighbour(step));
}

function showCodebook(open) {
  document.body.classList.toggle("reading", open);
  $("toggle").setAttribute("aria-expanded", open);
}

// The page stays as it is until the label is saved.
function save(entry, label, onSaved) {
  $("note").readOnly = true;
  document.body.setAttribute("aria-busy", true);
  saving = store.saveLabel(entry, label).then((saved) => {
    saving = null;
    $("note").readOnly = false;
    document.body.removeAttribute("aria-busy");
    if (saved) onSaved();
  });
}

// Returns whether the answer was taken.
function answer(label) {
  if (saving || !current) return false;
  const earlier = { entry: current, label: answerTo(current).label };
  save(current, label, () => {
    earlierLabels.push(earlier);
    if (label) showUnlabelled();
    else show(current);
    say(label ? `Last answer: ${label}` : "Answer cleared");
  });
  return true;
}

async function undo(message) {
  // If the answer that was on its way is refused, the one before it is not the one to take back.
  const refusedAt = saving ? earlierLabels.length : 0;
  while (saving) await saving;
  if (earlierLabels.length <= refusedAt) return;
  const { entry, label } = earlierLabels.pop();
  const undone = answerTo(entry).label || "clearing";
  if (!entries.includes(entry)) return drawProgress();
  show(entry);
  save(entry, label, () => {
    show(entry);
    say(message ?? `Undid: ${undone}`);
  });
}

$("choices").onclick = onChoiceClick;
$("back").onclick = () => move(-1);
$("next").onclick = () => move(1);
$("undo").onclick = () => undo();
$("clear").onclick = () => answer("");
$("toggle").onclick = () => showCodebook(!document.body.classList.contains("reading"));
$("raw").onclick = () => {
  $("raw").setAttribute("aria-pressed", !showsRaw());
  drawItem();
  $("main").focus({ preventScroll: true });
};
$("annotate").onclick = () => {
  $("note").classList.add("opened");
  $("note").focus();
};
$("note").onfocus = () => {
  justKeyed.stop();
  setTyped("");
  say("Esc ends the note");
};
$("note").oninput = () => {
  store.editNote(current, $("note").value);
  drawNote();
  drawProgress();
};
$("note").onblur = () => {
  say("");
  if (current) store.finishNote(current);
};
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => {
  if (store.hasUnsavedWork()) event.preventDefault();
});
store.start();

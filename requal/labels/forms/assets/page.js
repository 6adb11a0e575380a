"use strict";

const $ = (id) => document.getElementById(id);
const packet = JSON.parse($("packet").textContent);
const entries = packet.entries;
const criteria = new Map(packet.criteria.map((criterion) => [criterion.id, criterion]));

// Saved progress. Each answer has its own key, so two tabs cannot wipe each other's work.

const prefix = `requal:${packet.id}:`;
const kept = new Map();

function recall(key) {
  if (!kept.has(key)) {
    try {
      kept.set(key, JSON.parse(localStorage.getItem(prefix + key)));
    } catch {
      kept.set(key, null);
    }
  }
  return kept.get(key);
}

function keep(key, value) {
  kept.set(key, value);
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    $("unsaved").hidden = false;
  }
}

const answerTo = (entry) => recall(entry.token) ?? { label: "", notes: "", labelled_at: null };

function change(entry, fields) {
  keep(entry.token, { ...answerTo(entry), ...fields });
  keep("changed", true);
}

// Drawing. Strings only ever become text nodes, so markup in them stays text.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const text = (value, tag = "div") => element(tag, { className: "text", dir: "auto" }, value);
const heading = (title) => element("h3", {}, title);
const tag = (label) => element("span", { className: "tag" }, label);
const definitions = (pairs) =>
  element("dl", {}, ...pairs.flatMap(([term, value]) => [element("dt", {}, term), value]));

function drawTurn(turn) {
  const node = element(
    "div",
    { className: "turn" },
    element("b", {}, [turn.role, turn.name].filter(Boolean).join(" · ")),
    (turn.text || !turn.calls.length) && text(turn.text),
    ...turn.calls.map(([name, given]) =>
      element("div", { className: "call" }, "Calls ", element("b", {}, name), given && text(given)),
    ),
  );
  node.dataset.role = turn.role;
  return node;
}

const drawOpinion = ([who, label, reason]) =>
  element("div", { className: "opinion" }, element("b", {}, who), " ", tag(label), reason && text(reason));

function drawPart([name, value]) {
  const draw = { conversation: drawTurn, earlier_answers: drawOpinion }[name];
  const body = draw ? value.map(draw) : [text(value)];
  return element("section", { className: name }, heading(packet.titles[name]), ...body);
}

function drawExample(example) {
  const parts = example.why ? [...example.parts, ["Why", example.why]] : example.parts;
  const title = [tag(example.label), element("small", {}, ` ${example.case} case`)];
  return element("div", { className: "example" }, ...title, definitions(parts.map(([k, v]) => [k, text(v, "dd")])));
}

function drawChoice({ word, key, meaning }) {
  const hint = key && key.toUpperCase() !== word && element("kbd", { ariaHidden: "true" }, key.toUpperCase());
  const button = element("button", { value: word, title: meaning }, word, hint);
  button.setAttribute("aria-keyshortcuts", key);
  // The second half of a double click would answer the next item unseen, as would Enter if the button kept the focus.
  button.onclick = (event) => (event.detail < 2 ? answer(word) : $("main").focus());
  return button;
}

function drawCriterion({ question, choices, rules, examples }) {
  $("question").textContent = question;
  $("choices").replaceChildren(...choices.map(drawChoice));
  const meanings = choices.filter(({ meaning }) => meaning).map(({ word, meaning }) => [word, text(meaning, "dd")]);
  const sections = [
    ["Question", [text(question)]],
    ["Labels", [definitions(meanings)]],
    ["Rules", rules.length ? [element("ol", {}, ...rules.map((rule) => text(rule, "li")))] : []],
    ["Examples", examples.map(drawExample)],
  ];
  $("criterion").replaceChildren(...sections.flatMap(([title, body]) => (body.length ? [heading(title), ...body] : [])));
}

function drawProgress() {
  const labelled = entries.filter((entry) => answerTo(entry).label).length;
  const finished = labelled === entries.length;
  const due = Boolean(recall("changed"));
  const { label } = answerTo(entries[position]);
  for (const button of $("choices").children) button.setAttribute("aria-pressed", button.value === label);
  $("count").replaceChildren(`${labelled} of ${entries.length}`, element("span", { className: "wide" }, " labelled"));
  $("progress").value = labelled / entries.length;
  $("done").hidden = !finished;
  $("todo").textContent = due ? "Download the answers and send the file back." : `Send back ${fileName}.`;
  for (const id of ["download", "finish"]) $(id).classList.toggle("due", due && finished);
  $("download").disabled = !entries.some((entry) => answerTo(entry).labelled_at);
  $("unlabelled").disabled = finished;
  $("clear").disabled = !label;
}

// Moving and answering.

const fileName = `${packet.name}.answers.json`;
let position = 0;
let drawn = null;

function show(index) {
  position = Math.min(Math.max(Math.trunc(index) || 0, 0), entries.length - 1);
  keep("position", position);
  const entry = entries[position];
  if (drawn !== entry.criterion) drawCriterion(criteria.get((drawn = entry.criterion)));
  $("item").replaceChildren(...entry.parts.map(drawPart));
  $("note").value = answerTo(entry).notes;
  $("position").value = position + 1;
  $("back").disabled = position === 0;
  $("next").disabled = position === entries.length - 1;
  showCodebook(false);
  drawProgress();
  $("main").scrollTop = 0;
  scrollTo(0, 0);
  $("main").focus({ preventScroll: true });
}

function showUnlabelled() {
  const open = (entry) => !answerTo(entry).label;
  const ahead = entries.findIndex((entry, index) => index > position && open(entry));
  const found = ahead >= 0 ? ahead : entries.findIndex(open);
  show(found >= 0 ? found : position);
}

function showCodebook(open) {
  document.body.classList.toggle("reading", open);
  $("toggle").setAttribute("aria-expanded", open);
}

// A cleared answer keeps a time too, so that it withdraws the one in an earlier download.
// The time never goes back, though the clock may, or the last answer may be from a device whose clock ran ahead.
function answer(label) {
  const time = Math.max(Date.now(), Date.parse(answerTo(entries[position]).labelled_at) + 1 || 0);
  change(entries[position], { label, labelled_at: new Date(time).toISOString() });
  $("status").textContent = `Item ${position + 1}: ${label || "cleared"}`;
  if (label) showUnlabelled();
  else show(position);
}

function download() {
  const rows = entries
    .map((entry) => ({ packet_id: entry.token, ...answerTo(entry), annotator: packet.annotator }))
    .filter((row) => row.label || row.notes || row.labelled_at);
  const file = new Blob([JSON.stringify(rows, null, 1)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: fileName }).click();
  keep("changed", false);
  $("status").textContent = `Downloaded ${fileName}`;
  drawProgress();
}

// Where the file and this browser both have an answer, the later one stands.
async function restore(file) {
  const rows = await file.text().then(JSON.parse).catch(() => null);
  const byToken = new Map(entries.map((entry) => [entry.token, entry]));
  const ours = Array.isArray(rows) ? rows.filter((row) => byToken.has(row?.packet_id)) : [];
  for (const { packet_id, label, notes, labelled_at } of ours) {
    const entry = byToken.get(packet_id);
    const here = answerTo(entry);
    const fields = { label: label ?? "", notes: notes || here.notes, labelled_at };
    if (!here.labelled_at || labelled_at > here.labelled_at) change(entry, fields);
  }
  $("status").textContent = ours.length ? `Loaded ${file.name}` : `${file.name} has no answers to this packet`;
  if (answerTo(entries[position]).label) showUnlabelled();
  else show(position);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea, input")) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    $("main").focus();
    return;
  }
  // On a keyboard without Latin letters, a key goes by its place.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const buttons = [...document.querySelectorAll("button[aria-keyshortcuts]")];
  const button = key && buttons.find((b) => b.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  // A key that is held down may leaf through items, but never answer them.
  if (!event.repeat || key.startsWith("Arrow")) button.click();
}

function start() {
  $("total").textContent = entries.length;
  $("back").onclick = () => show(position - 1);
  $("next").onclick = () => show(position + 1);
  $("position").onchange = () => show($("position").value ? $("position").value - 1 : position);
  $("unlabelled").onclick = showUnlabelled;
  $("clear").onclick = () => answer("");
  $("annotate").onclick = () => $("note").focus();
  $("note").oninput = () => {
    change(entries[position], { notes: $("note").value });
    drawProgress();
  };
  $("download").onclick = $("finish").onclick = download;
  $("toggle").onclick = () => showCodebook(!document.body.classList.contains("reading"));
  $("restore").onclick = () => $("file").click();
  $("file").onchange = async () => {
    if ($("file").files.length) await restore($("file").files[0]);
    $("file").value = "";
  };
  addEventListener("keydown", onKey);
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(prefix)) return;
    kept.delete(key.slice(prefix.length));
    $("note").value = answerTo(entries[position]).notes;
    drawProgress();
  });
  addEventListener("beforeunload", (event) => {
    if (!$("unsaved").hidden && recall("changed")) event.preventDefault();
  });
  show(recall("position"));
}

if (entries.length) start();
else $("item").append("This packet has no items.");

// Where a packet's answers go: into the browser's storage, and from there into a download.

const entries = packet.entries;
const criteria = new Map(packet.criteria.map((criterion) => [criterion.id, criterion]));
const fileName = `${packet.name}.answers.json`;

// Each answer has its own key, so two tabs cannot wipe each other's work, and a rewritten packet finds it again.

const prefix = `requal:${packet.owner}:`;
const keyOf = (entry) => `${criteria.get(entry.criterion).version}:${entry.token}`;
const kept = new Map();

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function recall(key) {
  if (!kept.has(key)) kept.set(key, stored(prefix + key));
  return kept.get(key);
}

function keep(key, value) {
  kept.set(key, value);
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    warn("This browser is not saving your progress. Download your answers before you close or reload the page.");
  }
}

const answerTo = (entry) => recall(keyOf(entry)) ?? { label: "", notes: "", labelled_at: null, noted_at: null };
const hasWork = ({ notes, labelled_at, noted_at }) => Boolean(notes || labelled_at || noted_at);
const isDownloadDue = () => Boolean(recall("changed"));

function change(entry, fields) {
  keep(keyOf(entry), { ...answerTo(entry), ...fields });
  keep("changed", true);
}

function download() {
  const rows = entries.map((entry) => ({ packet_id: entry.token, ...answerTo(entry), annotator: packet.annotator }));
  const file = new Blob([JSON.stringify(rows.filter(hasWork), null, 1)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: fileName }).click();
  keep("changed", false);
  say(`Downloaded ${fileName}`);
  drawProgress();
}

// Continuing. Of two labels the later stands, and of two notes. Each has its own time.

const timeOf = (written) => Date.parse(written) || 0;
const counted = (count, noun) => count > 0 && `${count} ${noun}${count === 1 ? "" : "s"}`;

function isReadable(row, entry) {
  const words = criteria.get(entry.criterion).choices.map(({ word }) => word);
  return (!row.label || (words.includes(row.label) && timeOf(row.labelled_at) > 0)) && isString(row.notes ?? "");
}

// Earlier releases did not time a note. Such a note is as old as its label, and its absence clears nothing.
function hasLaterNote(row, here) {
  if (row.noted_at) return timeOf(row.noted_at) > timeOf(here.noted_at);
  const isUntouched = !here.notes && !here.noted_at;
  return Boolean(row.notes) && (isUntouched || timeOf(row.labelled_at) >= timeOf(here.noted_at ?? here.labelled_at));
}

function merge(rows) {
  const byToken = new Map(rows.map((row) => [row?.packet_id, row]));
  const tally = { ours: 0, labels: 0, cleared: 0, notes: 0, kept: 0, unreadable: 0 };
  for (const entry of entries) {
    const [row, here] = [byToken.get(entry.token), answerTo(entry)];
    tally.ours += Boolean(row);
    if (!row || !isReadable(row, entry)) {
      tally.unreadable += Boolean(row);
      tally.kept += Boolean(here.label);
      continue;
    }
    const [label, notes] = [row.label || "", row.notes ?? ""];
    if (timeOf(row.labelled_at) > timeOf(here.labelled_at)) {
      change(entry, { label, labelled_at: row.labelled_at });
      tally[label ? "labels" : "cleared"] += label !== here.label;
    }
    if (hasLaterNote(row, here)) {
      change(entry, { notes, noted_at: row.noted_at ?? null });
      tally.notes += notes !== here.notes;
    }
    tally.kept += answerTo(entry).label !== label || answerTo(entry).notes !== notes;
  }
  return tally;
}

function describe(tally, source) {
  if (!tally.ours) return `${source} has no answers to this packet.`;
  const taken = [counted(tally.labels, "answer"), counted(tally.cleared, "cleared answer"), counted(tally.notes, "note")];
  return [
    taken.some(Boolean) ? `Loaded ${taken.filter(Boolean).join(", ")} from ${source}.` : `Nothing is new in ${source}.`,
    tally.kept && `Kept this browser's work on ${counted(tally.kept, "item")}, where the file has none or older.`,
    tally.unreadable && `Could not read ${counted(tally.unreadable, "answer")}.`,
  ].filter(Boolean).join(" ");
}

function continueFrom(rows, source) {
  $("loaded").textContent = describe(merge(Array.isArray(rows) ? rows : []), source);
  $("loaded").hidden = false;
  if (answerTo(current).label) showUnlabelled();
  else show(current);
}

// Earlier releases filed answers under an id of the whole packet. Under another id, they may be another project's.
function offerFormerAnswers() {
  const open = new Set(entries.filter((entry) => !hasWork(answerTo(entry))).map((entry) => entry.token));
  const [own, others] = [[], []];
  try {
    for (const key of Object.keys(localStorage)) {
      const [, id, token] = key.match(/^requal:(\w+):(\w+)$/) ?? [];
      if (open.has(token)) (id === packet.former_id ? own : others).push({ ...stored(key), packet_id: token });
    }
  } catch {
    return;
  }
  merge(own);
  $("former").hidden = own.length > 0 || !others.some(hasWork);
  $("adopt").onclick = () => {
    $("former").hidden = true;
    continueFrom(others, "the earlier copy");
  };
}

function listen() {
  $("unlabelled").onclick = showUnlabelled;
  // Only Enter moves. If leaving the box did, a click on a choice would answer an item that was never on show.
  $("position").onkeydown = ({ key }) => {
    const number = Math.min(Math.max(Math.trunc($("position").valueAsNumber), 1), entries.length);
    if (key === "Enter") show(entries[number - 1] ?? current);
  };
  $("position").onblur = () => ($("position").value = entries.indexOf(current) + 1);
  $("download").onclick = $("finish").onclick = download;
  $("restore").onclick = () => $("file").click();
  $("file").onchange = async () => {
    const [file] = $("file").files;
    if (file) continueFrom(await file.text().then(JSON.parse).catch(() => null), file.name);
    $("file").value = "";
  };
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(prefix)) return;
    kept.delete(key.slice(prefix.length));
    drawNote();
    drawProgress();
  });
}

const store = {
  start() {
    drawTitle(packet.name, packet.annotator);
    if (!entries.length) return $("item").append("This packet has no items.");
    $("total").textContent = entries.length;
    offerFormerAnswers();
    listen();
    const place = recall("place");
    show(entries.find(({ token }) => token === place) ?? entries.find(isOpen) ?? entries[0]);
  },
  // A cleared answer keeps a time too, so that it withdraws the one in an earlier download.
  async saveLabel(entry, label) {
    change(entry, { label, labelled_at: timeAfter(answerTo(entry).labelled_at) });
    $("loaded").hidden = true;
    return true;
  },
  editNote: (entry, notes) => change(entry, { notes, noted_at: timeAfter(answerTo(entry).noted_at) }),
  finishNote() {},
  mayPass: () => true,
  afterTheLast: () => current,
  hasUnsavedWork: () => !$("unsaved").hidden && isDownloadDue(),
  onShow(entry) {
    keep("place", entry.token);
    $("position").value = entries.indexOf(entry) + 1;
  },
  drawProgress() {
    const labelled = entries.filter((entry) => !isOpen(entry)).length;
    const finished = labelled === entries.length;
    drawCount(labelled, entries.length);
    $("done").hidden = !finished;
    $("todo").textContent = isDownloadDue() ? "Download the answers and send the file back." : `Send back ${fileName}.`;
    for (const id of ["download", "finish"]) $(id).classList.toggle("due", isDownloadDue() && finished);
    $("download").disabled = !entries.some((entry) => hasWork(answerTo(entry)));
    $("unlabelled").disabled = finished;
  },
};

"use strict";

const POLL_MS = 3000;
const LISTED_PAIRS = 30;
const OUTCOMES = { qualified: "qualified", not_qualified: "failed", inconclusive: "open" };

const $ = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const agreed = (row) => `${number(row.agreed)} of ${number(row.shared)} (${percent(row.agreed / row.shared)})`;

// Strings only ever become text nodes, so markup in a name stays text.
function node(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function drawTable(id, headings, rows) {
  const row = (tag, cells) => node("tr", cells.map((cell) => node(tag, [node("bdi", [cell])])));
  const table = node("table", [row("th", headings), ...rows.map((cells) => row("td", cells))]);
  $(id).replaceChildren(rows.length ? table : "");
}

function drawOrders({ job, left, last_run, new_answers, is_paused, is_settled }) {
  const isRunning = job?.state === "running";
  $("run").disabled = $("sample").disabled = isRunning;
  $("sample").hidden = left > 0 || is_settled || !last_run || new_answers > 0;
  $("pause").textContent = is_paused ? "Resume dealing" : "Pause dealing";
  $("pause").value = is_paused ? "resume" : "pause";
  const since = last_run ? `${counted(new_answers, "answer")} since the last run.` : "The pipeline has not run yet.";
  $("job").textContent = isRunning ? { run: "Running…", sample: "Drawing…" }[job.name] : since;
  $("output").hidden = job?.state !== "failed";
  $("output").textContent = job?.output ?? "";
}

function drawProgress({ criteria, left, per_hour, doubtful }) {
  const bar = ({ criterion, labelled, sampled }) =>
    node("label", [
      `${criterion}: ${number(labelled)} of ${counted(sampled, "item")} labelled`,
      node("progress", [], { value: labelled, max: sampled || 1 }),
    ]);
  $("criteria").replaceChildren(...criteria.map(bar));
  const minutes = Math.ceil((60 * left) / per_hour);
  const time = minutes > 120 ? counted(Math.round(minutes / 60), "hour") : counted(minutes, "minute");
  const pace = per_hour ? ` At ${number(per_hour)} an hour, that takes about ${time}.` : "";
  $("pace").textContent = left ? `The sample needs about ${counted(left, "more answer")}.${pace}` : "The sample is done.";
  $("doubts").textContent = doubtful ? `Doubtful, and waiting for a ruling: ${counted(doubtful, "item")}.` : "";
}

function judgeRow({ judge, criterion, outcome, reason, labels_to_look, failure_rate }) {
  const assumed = failure_rate === null ? "" : `, if ${percent(failure_rate)} are failures`;
  const look = labels_to_look ? `about ${number(labels_to_look)}${assumed}` : labels_to_look === 0 ? "0" : "";
  return [judge, criterion, OUTCOMES[outcome] ?? "not measured", look, reason];
}

function labellerRow({ name, labelled, skipped, holding, is_present, seconds_each }) {
  const pace = seconds_each === null ? "" : seconds_each.toFixed(seconds_each < 10 ? 1 : 0);
  return [name, is_present ? "here" : "away", number(labelled), number(skipped), number(holding), pace];
}

function draw(progress) {
  for (const id of ["name", "role", "headline"]) {
    if ($(id).textContent !== progress[id]) $(id).textContent = progress[id];
  }
  $("answer").classList.toggle("settled", progress.is_settled);
  $("notes").replaceChildren(...progress.notes.map((note) => node("p", [note], { className: "note" })));
  drawOrders(progress);
  drawProgress(progress);
  const judgeHeadings = ["Judge", "Criterion", "By the last run", "Labels until a counted look", "Why"];
  drawTable("judges", judgeHeadings, progress.judges.map(judgeRow));
  const labellerHeadings = ["Name", "Now", "Labelled", "Skipped", "Holding", "Seconds an answer"];
  drawTable("labellers", labellerHeadings, progress.labellers.map(labellerRow));
  const shared = progress.criteria.filter((row) => row.shared).map((row) => `${row.criterion}: ${agreed(row)}.`);
  $("agreement").textContent = shared.join(" ") || "No item has two answers yet.";
  const pairs = progress.pairs.slice(0, LISTED_PAIRS).map((row) => [row.first, row.second, row.criterion, agreed(row)]);
  drawTable("pairs", ["Labeller", "With", "Criterion", "Same answer"], pairs);
  $("board").hidden = false;
}

async function ask(path, order) {
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  let trouble = "";
  try {
    const reply = await fetch(path, order ? { method: "POST", headers, body: JSON.stringify(order) } : { headers });
    const body = await reply.json();
    if (reply.ok) draw(body);
    else trouble = body.error;
  } catch {
    trouble = "The server cannot be reached. This page will keep trying.";
  }
  $("trouble").textContent = trouble;
  $("trouble").hidden = !trouble;
}

async function poll() {
  if (!document.hidden || $("board").hidden) await ask("api/progress");
  setTimeout(poll, POLL_MS);
}

for (const id of ["run", "sample", "pause"]) $(id).onclick = () => ask("api/orders", { action: $(id).value || id });
poll();

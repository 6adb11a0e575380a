// Where a served page's answers go: to the server, which also deals the items, a few at a time.

const PATIENCE = 10_000; // Milliseconds, as below.
const LONGEST_RETRY_WAIT = 4_000;
const IDLE_POLL = 10_000;

let entries = [];
const criteria = new Map();
const answers = new Map();
const draftNotes = new Map();
let standing = { labelled: 0, left: null, message: null };
let lastRequest = Promise.resolve();
let answersInFlight = 0;
let poll = null;

function answerTo({ token }) {
  const saved = answers.get(token) ?? { label: "", notes: "", labelled_at: null };
  return { ...saved, notes: draftNotes.get(token) ?? saved.notes };
}

// Requests go one at a time, so that the server hears answers in the order given.
const inTurn = (request) => (lastRequest = lastRequest.then(request, request));

// Returns the server's last word, however many tries that takes.
async function post(path, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${encodeURI(location.hash.slice(1))}` };
  for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_RETRY_WAIT)) {
    try {
      const options = { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE) };
      const response = await fetch(path, options);
      const { ok, status } = response;
      if (status < 500 && status !== 408 && status !== 429) {
        // A proxy's sign-in page is no acknowledgement, though it comes as a success.
        const reply = ok ? await response.json() : await response.json().catch(() => ({}));
        if (wait > 250) warn("");
        return { ok, status, reply };
      }
    } catch {
      // The connection dropped or timed out.
    }
    warn(`The server is not answering. ${answersInFlight ? "Your last answer is not saved yet. " : ""}Trying again…`);
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

function refusal({ status, reply }) {
  const invalid = "This link is not valid. Open the whole link, or ask for a new one.";
  return reply?.error ?? (status === 401 || status === 403 ? invalid : `The server refused (${status}).`);
}

async function fetchItems() {
  clearTimeout(poll);
  const response = await post("api/items", {});
  if (!response.ok) return warn(refusal(response));
  const { name, annotator, criteria: codebook, entries: dealt, ...counts } = response.reply;
  standing = counts;
  drawTitle(name, annotator);
  for (const criterion of codebook) criteria.set(criterion.id, criterion);
  // The item on show is never swapped under a labeller's hand.
  const held = new Set(dealt.map(({ token }) => token));
  entries = entries.filter((entry) => entry === current || !isOpen(entry) || held.has(entry.token));
  const known = new Set(entries.map(({ token }) => token));
  entries.push(...dealt.filter(({ token }) => !known.has(token)));
  if (current) drawProgress();
  else showUnlabelled();
  if (!entries.some(isOpen)) poll = setTimeout(() => inTurn(fetchItems), IDLE_POLL);
}

// The id is the same on each try, so that the server can tell a retry from a new answer.
async function postAnswer(entry, label) {
  const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const { notes, labelled_at } = answerTo(entry);
  const given = { label, notes, labelled_at: timeAfter(labelled_at) };
  const response = await post("api/answers", { id, packet_id: entry.token, ...given });
  warn(response.ok ? "" : `Not saved. ${refusal(response)}`);
  if (response.ok) {
    answers.set(entry.token, given);
    standing = { ...standing, ...response.reply };
  } else if (response.status === 409 || response.status === 410) {
    entries = entries.filter((other) => other !== entry);
    if (entry === current) show(null);
    inTurn(fetchItems);
  }
  return response.ok;
}

function send(request) {
  answersInFlight += 1;
  return inTurn(request).finally(() => (answersInFlight -= 1));
}

const hasEditedNote = (entry) => !isOpen(entry) && answerTo(entry).notes !== answers.get(entry.token).notes;

const store = {
  start() {
    addEventListener("hashchange", () => location.reload());
    inTurn(fetchItems);
  },
  async saveLabel(entry, label) {
    const saved = await send(() => postAnswer(entry, label));
    if (saved) {
      const fetched = inTurn(fetchItems);
      if (!entries.some(isOpen)) await fetched;
    }
    return saved;
  },
  editNote: (entry, notes) => draftNotes.set(entry.token, notes),
  finishNote: (entry) => send(() => hasEditedNote(entry) && postAnswer(entry, answerTo(entry).label)),
  // Items are dealt in the sample's order, and passing over the hard ones would bias it.
  mayPass: (entry) => !isOpen(entry),
  afterTheLast: () => null,
  hasUnsavedWork: () => answersInFlight > 0 || entries.some(hasEditedNote),
  onShow() {},
  drawProgress() {
    const { labelled, left, message } = standing;
    drawCount(labelled, Number.isInteger(left) ? labelled + left : null);
    $("done").hidden = entries.some(isOpen);
    $("message").hidden = !message || !$("done").hidden;
    $("message").textContent = message;
    $("todo").textContent = message ?? "All your answers are saved.";
  },
};

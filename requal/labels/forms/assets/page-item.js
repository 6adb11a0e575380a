// An item and its codebook, drawn.

const packet = JSON.parse($("packet").textContent);

const heading = (title) => element("h3", {}, [title]);
const bold = (value) => element("b", {}, revealed(value));
const tag = (label) => element("span", { className: "tag" }, [label]);
const definitions = (pairs) =>
  element("dl", {}, pairs.flatMap(([term, value]) => [element("dt", {}, [term]), text(value, "dd")]));

function drawTurn(turn) {
  const node = element("div", { className: "turn" }, [
    bold([turn.role, turn.name].filter(Boolean).join(" · ")),
    (turn.text || !turn.calls.length) && text(turn.text),
    ...turn.calls.map(([name, given]) => element("div", { className: "call" }, ["Calls ", bold(name), given && text(given)])),
  ]);
  node.dataset.role = turn.role;
  return node;
}

const drawOpinion = ([who, label, reason, caution]) =>
  element("div", { className: "opinion" }, [
    bold(who),
    " ",
    tag(label),
    caution && element("p", { className: "caution" }, [caution]),
    reason && text(reason),
  ]);

const LONGEST_PINNED_CLAIM = 200;

function drawPart([name, value]) {
  const draw = { conversation: drawTurn, earlier_answers: drawOpinion }[name];
  const body = draw ? value.map(draw) : [text(value)];
  const section = element("section", { className: name }, [heading(packet.titles[name]), ...body]);
  section.classList.toggle("pinned", name === "claim" && value.length <= LONGEST_PINNED_CLAIM);
  return section;
}

function drawExample(example) {
  const parts = example.why ? [...example.parts, ["Why", example.why]] : example.parts;
  const title = [tag(example.label), element("small", {}, [` ${example.case} case`])];
  return element("div", { className: "example" }, [...title, definitions(parts)]);
}

function drawChoice({ word, keys, meaning, is_level }) {
  const hint = !is_level && keys.toUpperCase() !== word && element("kbd", { ariaHidden: "true" }, [keys.toUpperCase()]);
  const gloss = is_level && meaning && element("small", { dir: direction(meaning) }, [meaning]);
  const button = element("button", { value: word, title: meaning }, [element("span", {}, [word, hint]), gloss]);
  button.dataset.keys = keys;
  if (keys.length === 1) button.setAttribute("aria-keyshortcuts", keys);
  return button;
}

function drawCriterion({ question, choices, rules, examples }) {
  $("question").replaceChildren(...drawLines([question]));
  $("choices").replaceChildren(...choices.map(drawChoice));
  $("choices").classList.toggle("glossed", choices.some(({ is_level, meaning }) => is_level && meaning));
  $("choices").classList.toggle("many", choices.length > 6);
  const meanings = choices.filter(({ meaning }) => meaning).map(({ word, meaning }) => [word, meaning]);
  const sections = [
    ["Question", [text(question)]],
    ["Labels", [definitions(meanings)]],
    ["Rules", rules.length ? [element("ol", {}, rules.map((rule) => text(rule, "li")))] : []],
    ["Examples", examples.map(drawExample)],
  ];
  $("criterion").replaceChildren(...sections.flatMap(([title, body]) => (body.length ? [heading(title), ...body] : [])));
}

function drawTitle(name, annotator) {
  document.title = `${name} · requal`;
  $("title").replaceChildren(`${name} `, element("small", {}, [`for ${annotator}`]));
}

function drawCount(labelled, total) {
  const count = total === null ? `${labelled}` : `${labelled} of ${total}`;
  $("count").replaceChildren(count, element("span", { className: "wide" }, [" labelled"]));
  $("progress").value = total ? labelled / total : 0;
}

function say(message) {
  $("status").replaceChildren(element("span", {}, [message]));
}

function warn(message) {
  $("unsaved").textContent = message;
  $("unsaved").hidden = !message;
}

// Text on the page. Strings only ever become text nodes, so markup in them stays text.

const $ = (id) => document.getElementById(id);

function element(tag, properties, children = []) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) node.append(child);
  return node;
}

// Direction. The browser's own rule goes by the first letter, which is often that of a brand.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{L}[\p{L}\p{M}]*/gu;

function direction(value) {
  if (!RIGHT_TO_LEFT.test(value)) return "ltr";
  const words = value.replace(/https?:\/\/\S+/g, "").match(WORD) ?? [];
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length ? "rtl" : "ltr";
}

// Characters that a judge reads and a screen does not show.

const UNSEEN = String.raw`(?![\t\n]|\r\n)[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800\ufff9-\ufffc]`;
const UNSEEN_RUN = new RegExp(`((?:${UNSEEN})+)`, "u");
const PICTURE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]/u;
const JOINING_LETTER = /[\u0620-\u0dff]/;

// Joiners are part of the spelling of Persian and Indic words, and of emoji.
function isSpelling(run, before, after) {
  const last = [...before.slice(-2)].pop() ?? "";
  if (/^\ufe0f?\u200d?$/.test(run) && (PICTURE.test(last) || after.startsWith("\u20e3"))) return true;
  return /^[\u200c\u200d]$/.test(run) && JOINING_LETTER.test(last);
}

function nameUnseen(run) {
  const codes = [...run].map((character) => character.codePointAt(0));
  const isTag = (code) => code >= 0xe0020 && code <= 0xe007e;
  const name = (code) => ` U+${code.toString(16).toUpperCase().padStart(4, "0")} `;
  // Tag characters spell out ASCII, which a model can read.
  const names = codes.map((code) => (isTag(code) ? String.fromCharCode(code - 0xe0000) : name(code))).join("");
  const short = names.replace(/( U\+\w+ )\1+/g, (all, one) => `${one}×${all.length / one.length} `);
  return (codes.some(isTag) ? "hidden: " : "") + short.replaceAll("  ", " ").trim();
}

const showsRaw = () => $("raw").getAttribute("aria-pressed") === "true";

function revealed(value) {
  const pieces = value.split(UNSEEN_RUN);
  return pieces.map((piece, i) => {
    if (i % 2 === 0 || (!showsRaw() && isSpelling(piece, pieces[i - 1], pieces[i + 1]))) return piece;
    return element("span", { className: "unseen", dir: "ltr", title: "Invisible characters" }, [nameUnseen(piece)]);
  });
}

// Formatted text. A node is a string, or a kind and its children: see markdown.py.

const TAGS = { heading: "h4", quote: "blockquote", body: "div", caption: "div", sign: "span" };
const isString = (node) => typeof node === "string";
const wordsIn = (node) => (isString(node) ? node : node[0] === "code" ? " " : node.slice(1).map(wordsIn).join(" "));
const drawAll = (nodes) => nodes.flatMap((node) => (isString(node) ? revealed(node) : drawNode(node)));

function drawLines(nodes) {
  if (!nodes.some((node) => RIGHT_TO_LEFT.test(wordsIn(node)))) return drawAll(nodes);
  const lines = [[]];
  for (const node of nodes) {
    const [first, ...others] = isString(node) ? node.split(/\r?\n/) : [node];
    lines.at(-1).push(first);
    for (const line of others) lines.push([line]);
  }
  const dir = (line) => direction(line.map(wordsIn).join(" "));
  return lines.map((line) => element("span", { className: "line", dir: dir(line) }, drawAll(line)));
}

function drawNode(node) {
  const [kind, ...children] = node;
  const drawn = element(TAGS[kind] ?? kind, { className: kind }, kind === "p" ? drawLines(children) : drawAll(children));
  if (kind === "pre" || kind === "code") drawn.dir = "ltr";
  else if (!["em", "strong", "sign", "tr", "body"].includes(kind)) drawn.dir = direction(wordsIn(node));
  if (kind !== "pre" && kind !== "table") return drawn;
  return element("div", { className: "sideways", dir: drawn.dir }, [drawn]);
}

function text(value, tag = "div") {
  if (value.blocks && !showsRaw()) return element(tag, { className: "formatted" }, drawAll(value.blocks));
  return element(tag, { className: "text" }, drawLines([value.raw ?? value]));
}

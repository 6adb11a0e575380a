"use strict";
// The page is complete without this script, which filters the disagreements and unfolds what a link or a printer needs.

const PAGE = 8;
const LIST = "#disagreements";
const UNDECIDED = ["abstained", "error"];
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");

// The address holds the filters, so that a link can set them and Back restores them.
function filterDisagreements(form) {
  const index = JSON.parse(form.dataset.index);
  const cases = [...byId("cases").children];
  const texts = cases.map((item) => item.textContent.toLowerCase());
  const menus = [...form.querySelectorAll("select")];
  const fields = [...menus, form.elements.search];
  const named = (values) => [...new Set(values)].map((value) => [value, value]);
  const choices = {
    judge: named(index.subjects.map(([judge]) => judge)),
    criterion: named(index.subjects.map(([, criterion]) => criterion)),
    kind: ["false_pass", "false_block", "differs", ...UNDECIDED].flatMap((k) => (index.kinds[k] ? [[k, index.kinds[k]]] : [])),
    slice: named(index.slices),
  };
  if (UNDECIDED.some((kind) => index.kinds[kind])) choices.kind.push(["undecided", "abstained or error"]);
  for (const menu of menus) {
    for (const [value, words] of choices[menu.name]) menu.add(new Option(words, value));
    menu.parentElement.hidden = choices[menu.name].length < (menu.name === "slice" ? 1 : 2);
  }
  let shown = PAGE;
  let unknown = [];

  function tell(listed, all, sealed, searched) {
    const showing = `Showing ${count(Math.min(listed, shown))} of`;
    if (searched) return listed ? `${showing} ${count(listed)} listed that match the search.` : "None matches.";
    if (!all) return listed ? `${showing} ${count(listed)} listed.` : "None matches.";
    if (listed === all) return `${showing} ${count(all)}.`;
    if (sealed === all) return all > 1 ? `All ${count(all)} are sealed, so none is listed.` : "The only one is sealed.";
    const rest = all - sealed - listed;
    const parts = [`${count(listed)} listed here`];
    if (sealed) parts.push(`${count(sealed)} sealed`);
    if (rest) parts.push(`${count(rest)} left out for room`);
    return `${showing} ${count(all)}: ${parts.join(", ")}.`;
  }

  function show() {
    const { judge, criterion, kind, slice, search } = Object.fromEntries(fields.map((f) => [f.name, f.value]));
    const place = index.slices.indexOf(slice);
    const sought = search.trim().toLowerCase();
    const fits = (j, c, k) =>
      (!judge || j === judge) && (!criterion || c === criterion) &&
      (!kind || k === kind || (kind === "undecided" && UNDECIDED.includes(k)));
    const listed = cases.filter(({ dataset: d }, i) =>
      fits(d.judge, d.criterion, d.kind) && texts[i].includes(sought) && (!slice || d.slices.split(" ").includes(`${place}`)));
    const visible = new Set(listed.slice(0, shown));
    for (const item of cases) item.hidden = !visible.has(item);
    const counts = index.counts.filter(([subject, at, k]) => at === place && fits(...index.subjects[subject], k));
    const [all, sealed] = [3, 4].map((column) => counts.reduce((sum, row) => sum + row[column], 0));
    const ignored = unknown.length ? ` This page has no list for ${unknown.join(" or ")}, so that filter is off.` : "";
    byId("matches").textContent = tell(listed.length, all, sealed, sought) + ignored;
    const chosen = fields.filter((f) => f.value).map((f) => `${f.name}: ${f.selectedOptions?.[0].text ?? f.value}`);
    byId("chosen").textContent = `Filtered by ${chosen.join("; ")}.`;
    byId("chosen").hidden = !chosen.length;
    byId("more").hidden = listed.length <= shown;
    return listed;
  }

  function address() {
    const set = fields.filter((field) => field.value).map((field) => `${field.name}=${encodeURIComponent(field.value)}`);
    return set.length ? `${LIST}?${set.join("&")}` : LIST;
  }

  function follow() {
    const isFiltered = location.hash.startsWith(`${LIST}?`);
    const given = new URLSearchParams(isFiltered ? location.hash.slice(LIST.length) : "");
    unknown = [];
    for (const field of fields) {
      const value = given.get(field.name) ?? "";
      field.value = value;
      if (field.value !== value) {
        unknown.push(`the ${field.name} "${field.name === "kind" ? value.replace("_", " ") : value}"`);
        field.value = "";
      }
    }
    shown = history.state?.shown ?? PAGE;
    show();
    if (isFiltered && !history.state) { // A new visit. On Back, the browser puts the page where it was.
      history.replaceState({ shown }, "");
      form.scrollIntoView();
      byId("matches").focus({ preventScroll: true });
    }
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    shown = PAGE;
    unknown = [];
    show();
    const isTyping = event.target === form.elements.search;
    history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ shown, isTyping }, "", address());
  });
  byId("more").addEventListener("click", () => {
    const first = shown;
    shown += 4 * PAGE;
    history.replaceState({ ...history.state, shown }, "");
    show()[first].focus();
  });
  // A link to the address that is already open changes nothing, and so must be led to the list by hand.
  document.addEventListener("click", (event) => {
    const link = event.target.closest(`a[href^="${LIST}?"]`);
    if (link && link.hash === location.hash) form.scrollIntoView();
  });
  for (const moment of ["hashchange", "popstate", "pageshow"]) addEventListener(moment, follow);
  form.hidden = false;
  byId("matches").tabIndex = -1;
  follow();
}

// A probe's finding may be folded, and a report without a list still has the section that says why.
function reveal() {
  const target = byId(location.hash.slice(1));
  const folded = target?.closest("details") ?? (target?.matches("li") ? target.querySelector("details") : null);
  if (folded && !folded.open) {
    folded.open = true;
    target.scrollIntoView();
  }
  const section = location.hash.slice(1).split("?")[0];
  if (!target && section && !(`#${section}` === LIST && byId("filters"))) byId(section)?.scrollIntoView();
}

if (byId("filters")) filterDisagreements(byId("filters"));
addEventListener("hashchange", reveal);
reveal();

// A saved page outlives the grants that it tells of.
if (byId("outdated")) byId("outdated").hidden = Date.now() < Date.parse(byId("outdated").dataset.from);

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...unfolded, ...document.querySelectorAll("details:not([open])")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded.splice(0)) details.open = false;
});

"use strict";
// The page is complete without this script, which only filters the disagreements and unfolds tables for print.

const PAGE = 8;
const filters = document.getElementById("filters");

if (filters) {
  const cases = [...document.getElementById("cases").children];
  const texts = cases.map((item) => item.textContent.toLowerCase());
  const menus = [...filters.querySelectorAll("select")];
  const more = document.getElementById("more");
  let shown = PAGE;

  for (const menu of menus) {
    const values = [...new Set(cases.map((item) => item.dataset[menu.name]))].filter(Boolean);
    for (const value of values) menu.add(new Option(value, value));
    menu.parentElement.hidden = values.length < 2;
  }

  const show = () => {
    const sought = filters.elements.search.value.trim().toLowerCase();
    let found = 0;
    cases.forEach((item, i) => {
      const fits = texts[i].includes(sought) && menus.every((m) => !m.value || m.value === item.dataset[m.name]);
      found += fits;
      item.hidden = !fits || found > shown;
    });
    const count = `Showing ${Math.min(found, shown)} of ${found}`;
    document.getElementById("matches").textContent = found ? `${count}.` : "None matches.";
    more.hidden = found <= shown;
  };

  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", () => { shown = PAGE; show(); });
  more.addEventListener("click", () => { shown += 4 * PAGE; show(); });
  filters.hidden = false;
  show();
}

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details.printed:not([open])")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});

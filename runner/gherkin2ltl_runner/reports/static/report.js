// The report's search, filters and links. Without it, the whole report can still be read.

const filters = document.querySelector(".filters");
const atlas = document.querySelector(".atlas");
const cards = [...document.querySelectorAll(".card[data-status]")];
const texts = new Map();

// A scenario is found by its own words, and by those of the feature, rule or outline that it is under.
function textOf(card) {
  if (!texts.has(card)) {
    const parts = [...card.querySelectorAll(":scope > summary, .description, .verdict, .steps")];
    for (let group = card.closest(".group"); group; group = group.parentElement.closest(".group")) {
      if (!texts.has(group)) texts.set(group, [...group.querySelectorAll(":scope > :is(h2, h3, .heading, .description), :scope > p > .file")]);
      parts.push(...texts.get(group));
    }
    texts.set(card, [card.dataset.status, ...parts.map((part) => part.textContent)].join(" ").toLowerCase());
  }
  return texts.get(card);
}

function applyFilters() {
  const form = new FormData(filters);
  const [statuses, tag] = [form.getAll("status"), form.get("tag")];
  const words = form.get("words").toLowerCase().split(/\s+/).filter(Boolean);
  for (const card of cards) {
    card.hidden = !(
      (!statuses.length || card.dataset.status.split(" ").some((status) => statuses.includes(status))) &&
      (!tag || card.dataset.tags.split(" ").includes(tag)) &&
      words.every((word) => textOf(card).includes(word))
    );
  }
  for (const group of document.querySelectorAll(".group")) group.hidden = !group.querySelector(".card:not([hidden])");
  const isFiltered = Boolean(statuses.length || tag || words.length);
  const shown = cards.filter((card) => !card.hidden).length;
  document.querySelector("#matches").textContent = isFiltered ? `Showing ${shown} of ${cards.length} scenarios.` : "";
  document.querySelector("#attention")?.toggleAttribute("hidden", isFiltered);
}

function openLinked(hash) {
  const card = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!card?.matches(".card")) return;
  if (card.hidden) {
    filters.reset();
    applyFilters();
  }
  card.open = true;
  card.scrollIntoView();
}

async function copyScenario(button) {
  const text = button.closest(".telling").querySelector("pre");
  getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.nextElementSibling.textContent = "Copied.";
  } catch {
    button.nextElementSibling.textContent = "It is selected: press Ctrl+C.";
  }
}

filters?.addEventListener("input", applyFilters);
filters?.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => {
  if (target.dataset.route) showRoute(atlas, target.dataset.route.split(" "));
  else if (target.matches("a[href^='#']")) openLinked(target.hash);
  else if (target.matches("[data-copy]")) copyScenario(target);
});
addEventListener("hashchange", () => openLinked(location.hash));
// After Back, the browser puts the filters' values back once the page has loaded, and sends no event for that.
if (filters) addEventListener("pageshow", () => setTimeout(applyFilters));
if (atlas) openMap(atlas);
openLinked(location.hash);

function setUpGallery(gallery) {
  const cards = [...gallery.querySelectorAll("article")].map((element) => ({
    element,
    facets: JSON.parse(element.dataset.facets),
  }));
  const more = gallery.querySelector(".more button");
  const selects = [];
  const firstPage = gallery.matches(".narrow") ? 9 : 6;
  let limit = firstPage;

  function update() {
    const matching = cards.filter(({ facets }) =>
      selects.every(({ name, value }) => !value || facets[name]?.includes(value)));
    const shown = matching.slice(0, limit);
    for (const card of cards) card.element.hidden = !shown.includes(card);
    gallery.querySelector("[role=status]").textContent =
      matching.length ? `Showing ${shown.length} of ${matching.length}.` : "No image here matches.";
    gallery.querySelector(".more").hidden = cards.length <= firstPage && shown.length === cards.length;
    more.hidden = shown.length === matching.length;
    return shown;
  }

  for (const name of ["Verdict", "Fate", "Kind", "Condition", "Class", "Made for", "Round"]) {
    const values = [...new Set(cards.flatMap(({ facets }) => facets[name] ?? []))].sort();
    if (values.length < 2) continue;
    const select = Object.assign(document.createElement("select"), { name });
    select.append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
    select.addEventListener("change", () => {
      limit = firstPage;
      update();
    });
    const label = document.createElement("label");
    label.append(name, select);
    gallery.querySelector(".toggle").before(label);
    selects.push(select);
  }

  more.addEventListener("click", () => {
    const next = limit;
    limit += 4 * firstPage;
    // The button may vanish, so the keyboard goes on from the first new card.
    Object.assign(update()[next].element, { tabIndex: -1 }).focus();
  });
  update();
}

function setUpReview(bar) {
  const gallery = bar.closest(".gallery");
  const marked = () => [...gallery.querySelectorAll(".reject :checked")].map(({ value }) => value);
  const list = () => marked().map((name) => `${name}\n`).join("");
  let saved = "";

  function update() {
    const count = marked().length;
    bar.hidden = count === 0;
    bar.querySelector("strong").textContent = `${count} ${count === 1 ? "image" : "images"} marked.`;
  }

  gallery.addEventListener("change", update);
  // A browser may restore the marks after a reload.
  addEventListener("pageshow", update);
  bar.querySelector("button").addEventListener("click", () => {
    saved = list();
    const href = URL.createObjectURL(new Blob([saved], { type: "text/plain" }));
    Object.assign(document.createElement("a"), { href, download: "reject.txt" }).click();
  });
  addEventListener("beforeunload", (event) => {
    if (!bar.hidden && list() !== saved) event.preventDefault();
  });
}

document.querySelectorAll(".gallery").forEach(setUpGallery);
document.querySelectorAll(".review").forEach(setUpReview);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));

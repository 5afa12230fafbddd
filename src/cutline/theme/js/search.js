// Searches the course's prose. The index is fetched on first use.
const dialog = document.querySelector("dialog.search");
if (dialog) {
  const [input, status, list] = ["input", "[role=status]", "ol"].map((selector) => dialog.querySelector(selector));
  const fold = (text) => text.toLowerCase().replace(/[^\0-\x7f]/g, (letter) => (/\p{Script=Latin}/u.test(letter) ? letter.normalize("NFD")[0] : letter));
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const MOST_SHOWN = 20;
  let sections, requested;

  const excerpt = (section, term) => {
    const at = section.foldedText.indexOf(term);
    if (at < 0) return [section.text.slice(0, 150)];
    const from = at > 60 ? section.text.lastIndexOf(" ", at - 50) + 1 : 0;
    const end = at + term.length;
    const after = section.text.slice(end, end + 110) + (end + 110 < section.text.length ? "…" : "");
    return [(from ? "…" : "") + section.text.slice(from, at), element("mark", { textContent: section.text.slice(at, end) }), after];
  };

  const search = () => {
    const terms = fold(input.value).split(/\s+/).filter(Boolean);
    const phrase = terms.join(" ");
    if (!sections) return;
    const weight = (section, term) => 10 * section.foldedHeading.includes(term) + Math.min(section.foldedText.split(term).length - 1, 5);
    const found = sections
      .filter((section) => terms.length && terms.every((term) => section.foldedHeading.includes(term) || section.foldedText.includes(term)))
      .map((section) => [[phrase, ...terms].reduce((sum, term) => sum + weight(section, term), 0), section])
      .sort(([a], [b]) => b - a);
    list.replaceChildren(...found.slice(0, MOST_SHOWN).map(([, section]) => {
      const item = element("li");
      const term = section.foldedText.includes(phrase) ? phrase : terms[0];
      item.append(element("a", { href: dialog.dataset.root + section.url, textContent: section.title }), ...excerpt(section, term));
      return item;
    }));
    const count = `${found.length || "No"} ${found.length === 1 ? "section" : "sections"} found`;
    status.textContent = terms.length ? count + (found.length > MOST_SHOWN ? `; the best ${MOST_SHOWN} are shown.` : ".") : "";
  };

  const load = () => {
    sections = cutlineSearchIndex.flatMap(([url, page, parts]) => parts.map(([id, heading, text]) => ({
      url: id ? `${url}#${encodeURIComponent(id)}` : url,
      title: heading ? `${heading} · ${page}` : page,
      text,
      foldedText: fold(text),
      foldedHeading: fold(heading || page),
    })));
    search();
  };

  document.querySelector(".open-search").addEventListener("click", () => {
    dialog.showModal();
    const onerror = () => { requested = null; status.textContent = "The search index could not be loaded."; };
    requested ??= document.head.appendChild(element("script", { src: `${dialog.dataset.root}assets/search.js`, onload: load, onerror }));
  });
  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") dialog.close();
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  dialog.addEventListener("click", (event) => event.target.closest("a") && dialog.close());
}

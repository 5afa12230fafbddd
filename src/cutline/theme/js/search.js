// Searches the course's prose. The index is fetched on first use.
const MOST_SHOWN = 20;
const ACCENT = "\u00ad"; // stands for an accent that is a character of its own
const SHORTEST_INSIDE_A_WORD = 4; // "ap" is not to be found in "capacity"
const [INSIDE_A_WORD, START_OF_A_WORD, WHOLE_WORD] = [1, 3, 9];
// A reader who asks "what is recall?" wants the section on recall, whether or not it says "what".
const FILLERS = new Set("a an are can do does how i is of the to what what's when where which why".split(" "));
const LETTER = /[\p{L}\p{N}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

const foldCharacter = (character) => {
  if (/[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u0652]/.test(character)) return ACCENT;
  if (/[\u2010-\u2013−]/.test(character)) return "-";
  if (/[‘’]/.test(character)) return "'";
  return character.normalize("NFKD")[0];
};

// Lower case without accents. The length stays the same, so a match has the same place in the text as written.
const FOLDED = /[\u00a0-\u03ff\u0591-\u05c7\u0622-\u0626\u0640\u064b-\u0652\u1e00-\u1fff\u2010-\u2019−\uff01-\uff5e]/g;
const fold = (text) => text.replace(FOLDED, foldCharacter).toLowerCase();

// "cutoff" finds "cut-off" and "cut-offs", and "cut-off" also finds "cutoff" and "cut off".
const termOf = (words) => {
  const singular = words.replace(/(?<=[a-z]{2}[a-hj-rtv-z])s$/, "");
  const parts = singular.replaceAll(ACCENT, "").split(/[-\s]+/).filter(Boolean);
  const escaped = (character) => character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const pattern = parts.map((part) => [...part].map(escaped).join(`[-${ACCENT}]*`)).join(`[-\\s${ACCENT}]*`);
  const weakest = words.length >= SHORTEST_INSIDE_A_WORD || /[^\0-\u052f]/.test(words) ? INSIDE_A_WORD : START_OF_A_WORD;
  return { pattern: new RegExp(`${pattern}${ACCENT}*(?:e?s\\b)?`, "g"), weakest };
};

// The words of a query, without the punctuation around them. Words between quotation marks count as one.
const wordsOf = (query) => [...fold(query).matchAll(/["“„«「]([^"“”»」]+)["“”»」]|[^\s"“”„«»「」,;?!、。،؟]+/g)]
  .map(([word, quoted]) => (quoted ?? word).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}\p{M}+#]+$/gu, ""))
  .filter(Boolean);

// Each place where a term is found, with how well it fits there.
function* placesOf({ pattern, weakest }, text) {
  const isEdge = (character = " ") => !LETTER.test(character) || UNSPACED.test(character);
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text)); ) {
    const [start, end] = [match.index, match.index + match[0].length];
    let fit = INSIDE_A_WORD;
    if (UNSPACED.test(match[0])) fit = WHOLE_WORD;
    else if (isEdge(text[start - 1])) fit = isEdge(text[end]) ? WHOLE_WORD : START_OF_A_WORD;
    if (fit >= weakest) yield { start, end, fit };
  }
}

// The best fit decides. Repeats add less and less, and never as much as a better fit.
const strength = (term, text) => {
  let [best, count] = [0, 0];
  for (const { fit } of placesOf(term, text)) {
    if (fit > best) [best, count] = [fit, 0];
    if (fit === best && ++count >= 8 && best === WHOLE_WORD) break;
  }
  return best * (1 + Math.min(count, 8) / 16);
};

const scoreOf = (term, { folded }) => 1.6 * strength(term, folded.heading) + strength(term, folded.text);

// The sections that hold every word or the whole phrase, best first; failing that, those that hold some of the words.
const rank = (sections, terms, phrase) => {
  const results = sections.map((section) => ({ section, score: 0, missing: 0 }));
  for (const term of terms) {
    const scores = sections.map((section) => scoreOf(term, section));
    const rarity = Math.log(1 + sections.length / (1 + scores.filter(Boolean).length));
    results.forEach((result, at) => {
      result.score += rarity * scores[at];
      // The page's title can supply some of the words, though not all.
      if (!scores[at] && !strength(term, result.section.folded.page)) result.missing++;
    });
  }
  for (const result of phrase ? results : []) {
    const score = scoreOf(phrase, result.section);
    if (score) Object.assign(result, { score: result.score + 2 * terms.length * score, missing: 0 });
  }
  const complete = results.filter(({ score, missing }) => score && !missing);
  const found = complete.length ? complete : results.filter(({ score }) => score);
  return { found: found.sort((a, b) => b.score - a.score).map(({ section }) => section), complete: complete.length > 0 };
};

// The text around the best match, with every term marked.
const excerpt = ({ text, folded }, terms) => {
  const places = terms.flatMap((term) => [...placesOf(term, folded.text)]);
  const centre = places.reduce((best, place) => (place.fit > best.fit ? place : best), { start: 0, fit: 0 }).start;
  const from = centre > 60 ? Math.max(text.lastIndexOf(" ", centre - 50) + 1, centre - 80) : 0;
  const to = from + 170 < text.length ? Math.max(text.lastIndexOf(" ", from + 170), from + 150) : text.length;
  const parts = from ? ["…"] : [];
  let at = from;
  for (const { start, end } of places.sort((a, b) => a.start - b.start)) {
    if (start < at || start >= to) continue;
    parts.push(text.slice(at, start), element("mark", { textContent: text.slice(start, end) }));
    at = end;
  }
  return [...parts, text.slice(at, Math.max(at, to)), to < text.length ? "…" : ""];
};

const summary = (count, complete) => {
  if (!count) return say("No sections found.");
  if (!complete) return say("No section has all of these words. These have some of them.");
  if (count > MOST_SHOWN) return say("{count} sections found; the best {shown} are shown.", { count, shown: MOST_SHOWN });
  return count === 1 ? say("1 section found.") : say("{count} sections found.", { count });
};

const dialog = document.querySelector("dialog.search");
if (dialog) {
  const [input, status, list] = ["input", "[role=status]", "ol"].map((selector) => dialog.querySelector(selector));
  let sections, indexScript, waiting;

  const search = () => {
    if (!sections) return;
    const words = wordsOf(input.value);
    const keywords = words.filter((word) => !FILLERS.has(word));
    const terms = (keywords.length ? keywords : words).map(termOf);
    const phrase = words.length > 1 && termOf(words.join(" "));
    const { found, complete } = rank(words.length ? sections : [], terms, phrase);
    list.replaceChildren(...found.slice(0, MOST_SHOWN).map((section) => {
      const item = element("li");
      const link = element("a", { href: dialog.dataset.root + section.url, textContent: section.title });
      item.append(link, ...excerpt(section, phrase ? [phrase, ...terms] : terms));
      return item;
    }));
    status.textContent = input.value.trim() ? summary(found.length, complete) : "";
  };

  const readIndex = () => {
    sections = cutlineSearchIndex.flatMap(([url, page, parts]) => {
      const foldedPage = fold(page);
      return parts.map(([id, heading, text]) => ({
        url: id ? `${url}#${encodeURIComponent(id)}` : url,
        title: heading ? `${heading} · ${page}` : page,
        text,
        folded: { text: fold(text), heading: heading ? fold(heading) : foldedPage, page: foldedPage },
      }));
    });
    search();
  };

  const open = () => {
    dialog.showModal();
    input.select();
    if (indexScript) return;
    status.textContent = say("Loading the search index…");
    const onerror = () => {
      indexScript = null;
      status.textContent = say("The search index could not be loaded.");
    };
    indexScript = element("script", { src: `${dialog.dataset.root}assets/search.js`, onload: readIndex, onerror });
    document.head.append(indexScript);
  };

  document.querySelector(".open-search").addEventListener("click", open);
  addEventListener("keydown", (event) => {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    open();
  });
  // Keys that arrive during one search are answered together by the next.
  input.addEventListener("input", () => {
    waiting ??= setTimeout(searchNow);
  });
  const searchNow = () => {
    clearTimeout(waiting);
    waiting = null;
    search();
  };
  dialog.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") dialog.close();
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: event.target === input ? 1 : 0 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (waiting) searchNow();
    const stops = [input, ...list.querySelectorAll("a")];
    const next = stops[stops.indexOf(event.target) + step];
    next?.focus();
    next?.parentElement.scrollIntoView({ block: "nearest" });
  });
  dialog.addEventListener("click", (event) => event.target.closest("a") && dialog.close());
}

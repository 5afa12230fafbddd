// Marks the section being read in the contents list.
const entries = [...document.querySelectorAll(".contents a")].map((link) => [link, document.getElementById(decodeURIComponent(link.hash.slice(1)))]);
addEventListener("scroll", () => {
  const current = entries.findLast(([, heading]) => heading?.offsetParent && heading.getBoundingClientRect().top < innerHeight / 3);
  for (const [link] of entries) link.ariaCurrent = link === current?.[0] ? "location" : null;
}, { passive: true });

// Only what really scrolls needs a stop for the Tab key.
const watcher = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const scrolls = target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight + 1;
    if (scrolls) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
for (const box of document.querySelectorAll(".scroll")) watcher.observe(box);

// Paper can't be clicked, so answers and descriptions are printed open.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("main details:not([open])")];
  for (const details of opened) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of opened) details.open = false;
});

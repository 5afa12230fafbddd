// Turns each set of titled sections into tabs.
for (const set of document.querySelectorAll(".tabs")) {
  const panels = [...set.children];
  const list = element("div", { role: "tablist" });
  const tabs = panels.map((panel) => {
    const title = panel.firstElementChild;
    const tab = element("button", { type: "button", role: "tab", id: `${panel.id}-tab` });
    tab.append(...title.cloneNode(true).childNodes);
    tab.setAttribute("aria-controls", panel.id);
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", tab.id);
    return tab;
  });
  const show = (chosen) => {
    tabs.forEach((tab, position) => {
      tab.setAttribute("aria-selected", position === chosen);
      tab.tabIndex = position === chosen ? 0 : -1;
      panels[position].classList.toggle("other", position !== chosen);
    });
  };
  const showLinked = () => {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const position = panels.findIndex((panel) => panel.contains(target));
    if (position < 0) return;
    show(position);
    target.scrollIntoView();
  };
  tabs.forEach((tab, position) => {
    tab.addEventListener("click", () => show(position));
    tab.addEventListener("keydown", (event) => {
      const forward = getComputedStyle(set).direction === "rtl" ? -1 : 1;
      const moves = { ArrowRight: position + forward, ArrowLeft: position - forward, Home: 0, End: -1 };
      if (!(event.key in moves)) return;
      event.preventDefault();
      const next = (moves[event.key] + tabs.length) % tabs.length;
      show(next);
      tabs[next].focus();
    });
  });
  list.append(...tabs);
  set.prepend(list);
  show(0);
  showLinked();
  addEventListener("hashchange", showLinked);
}

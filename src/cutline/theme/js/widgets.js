// Shows one row of a widget's table. Every string and position was computed by the build.
const pairs = (text) => text.split(" ").filter(Boolean).map((pair) => pair.split(",").map(Number));

for (const widget of document.querySelectorAll(".widget")) {
  const all = (selector) => [...widget.querySelectorAll(selector)];
  const slider = widget.querySelector("input[type=range]");
  const rows = all(".extras tbody tr");
  const states = JSON.parse(widget.querySelector("script[type='application/json']").textContent);
  const moving = all("[data-move]").map((mark) => [mark, pairs(mark.dataset.move)]);
  const passing = all("[data-show]").map((mark) => [mark, pairs(mark.dataset.show)]);
  const start = Number(slider.defaultValue);
  let shown = start;
  let addressTimer;

  const show = (wanted) => {
    const state = Math.max(0, Math.min(rows.length - 1, wanted));
    slider.value = state;
    if (state === shown) return;
    const [spoken, summary, verdict] = states[state];
    rows[shown].classList.remove("marked");
    rows[state].classList.add("marked");
    shown = state;
    slider.setAttribute("aria-valuetext", spoken);
    widget.dataset.verdict = verdict;
    widget.querySelector(".summary").textContent = summary;
    for (const slot of all("[data-column]")) {
      slot.textContent = rows[state].cells[slot.dataset.column].textContent;
      slot.classList.toggle("long", slot.textContent.length > 18);
    }
    for (const button of all("[data-step]")) {
      button.setAttribute("aria-disabled", !rows[state + Number(button.dataset.step)]);
    }
    for (const [mark, offsets] of moving) mark.setAttribute("transform", `translate(${offsets[state]})`);
    for (const [mark, runs] of passing) {
      mark.setAttribute("display", runs.some(([first, last]) => first <= state && state <= last) ? "inline" : "none");
    }
    // Browsers limit how often a page may rewrite its address, and dragging would pass that limit.
    if (addressTimer === undefined) remember();
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => { addressTimer = undefined; remember(); }, 150);
  };

  const remember = () => {
    const address = new URL(location);
    if (shown === start) address.searchParams.delete(widget.id);
    else address.searchParams.set(widget.id, rows[shown].cells[0].textContent);
    history.replaceState(null, "", address);
  };

  slider.addEventListener("input", () => show(Number(slider.value)));
  for (const button of all("[data-step]")) {
    button.addEventListener("click", () => show(shown + Number(button.dataset.step)));
  }
  for (const area of all("[data-drag]")) {
    const points = pairs(area.dataset.at);
    const follow = (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(area.getScreenCTM().inverse());
      const [across, down] = ["x", "y"].map((axis) => area.dataset.drag.includes(axis));
      const distances = points.map(([px, py]) => Math.hypot(across * (px - x), down * (py - y)));
      const nearest = Math.min(...distances.filter(Number.isFinite));
      show(distances.lastIndexOf(nearest));
    };
    area.addEventListener("pointerdown", (event) => {
      area.setPointerCapture(event.pointerId);
      // A finger may only be scrolling past, so a touch counts once it moves sideways or taps.
      if (event.pointerType !== "touch") follow(event);
    });
    area.addEventListener("pointermove", (event) => area.hasPointerCapture(event.pointerId) && follow(event));
    area.addEventListener("click", follow);
  }

  const saved = new URL(location).searchParams.get(widget.id);
  const restored = rows.findIndex((row) => row.cells[0].textContent === saved);
  show(restored < 0 ? start : restored);
}

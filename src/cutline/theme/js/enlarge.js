// A figure that has shrunk to fit the column gets a button, which shows it over the whole window.
const showEnlarged = (drawing) => {
  const dialog = element("dialog", { className: "enlarged", ariaLabel: drawing.ariaLabel });
  const close = element("button", { type: "button", textContent: say("Close") });
  const frame = element("div", { tabIndex: 0, role: "group", ariaLabel: drawing.ariaLabel });
  // The copy uses the original's markers and clips, so that no id appears twice.
  const copy = drawing.cloneNode(true);
  copy.querySelector("defs").remove();
  frame.append(copy);
  dialog.append(close, frame);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
};

for (const drawing of document.querySelectorAll(".drawing.own-size > svg")) {
  const button = element("button", { type: "button", className: "enlarge", textContent: say("Enlarge"), hidden: true });
  button.ariaLabel = say("Enlarge {name}", { name: drawing.ariaLabel });
  button.addEventListener("click", () => showEnlarged(drawing));
  drawing.parentElement.after(button);
  const pixels = (name) => parseFloat(drawing.style.getPropertyValue(name));
  const readable = pixels("--least-width") || 0.8 * pixels("--natural-width");
  new ResizeObserver(([{ contentRect }]) => {
    button.hidden = contentRect.width + 1 >= readable;
  }).observe(drawing);
}

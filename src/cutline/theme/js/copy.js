for (const block of navigator.clipboard ? document.querySelectorAll(".code") : []) {
  const button = element("button", { type: "button", className: "copy", textContent: say("Copy") });
  button.addEventListener("click", async () => {
    const copying = navigator.clipboard.writeText(block.querySelector("code").textContent);
    button.textContent = await copying.then(() => say("Copied"), () => say("Copy failed"));
    setTimeout(() => { button.textContent = say("Copy"); }, 2000);
  });
  block.append(button);
}

for (const block of navigator.clipboard ? document.querySelectorAll(".code") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: "Copy" });
  button.addEventListener("click", async () => {
    const copying = navigator.clipboard.writeText(block.querySelector("code").textContent);
    button.textContent = await copying.then(() => "Copied", () => "Copy failed");
    setTimeout(() => { button.textContent = "Copy"; }, 2000);
  });
  block.append(button);
}

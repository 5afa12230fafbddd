// The light/dark switch. Choosing what the system already has goes back to following the system.
const button = document.querySelector(".switch-theme");
const system = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;
const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
const update = () => button?.setAttribute("aria-pressed", isDark());

button?.addEventListener("click", () => {
  const dark = !isDark();
  dataset.theme = dark === system.matches ? "" : dark ? "dark" : "light";
  try {
    localStorage.setItem("cutline-theme", dataset.theme);
  } catch {
    // Storage is blocked, so the choice lasts for this page only.
  }
  update();
});
system.addEventListener("change", update);
update();

// The light/dark switch. Choosing what the system already has goes back to following the system.
const KEY = "cutline-theme";
const button = document.querySelector(".switch-theme");
const system = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;
const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
const update = () => button?.setAttribute("aria-pressed", isDark());

const followStored = () => {
  try {
    dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Storage is blocked, so there is no choice but this page's.
  }
  update();
};

button?.addEventListener("click", () => {
  const dark = !isDark();
  dataset.theme = dark === system.matches ? "" : dark ? "dark" : "light";
  try {
    localStorage.setItem(KEY, dataset.theme);
  } catch {
    // Storage is blocked, so the choice lasts for this page only.
  }
  update();
});
system.addEventListener("change", update);
addEventListener("storage", followStored); // a switch in another tab
addEventListener("pageshow", (event) => event.persisted && followStored()); // Back to a page that was kept alive
update();

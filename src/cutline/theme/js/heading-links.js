// A screen reader would say a heading's link after every heading, so the links are there only for the Tab key.
const offer = (isTabbing) => {
  for (const link of document.querySelectorAll(".heading > .anchor")) {
    const [isOffered, wasOffered] = [isTabbing || link === document.activeElement, link.tabIndex === 0];
    if (isOffered !== wasOffered) Object.assign(link, { tabIndex: isOffered ? 0 : -1, ariaHidden: isOffered ? null : "true" });
  }
};
addEventListener("keydown", ({ key }) => offer(key === "Tab"), true);
addEventListener("keyup", () => offer(false), true);

{
  // Reloads the page after a good build, and covers it with the faults of a bad one.
  const { version, events } = document.currentScript.dataset;
  const overlay = Object.assign(document.createElement("pre"), { id: "cl-faults", role: "alert", tabIndex: 0 });
  overlay.style.cssText = `position:fixed;inset:auto 0 0;z-index:9;max-height:70vh;margin:0;padding:1.5rem;overflow:auto;
    border-top:4px solid #f58fb4;background:#2b1019;color:#fff;font:15px/1.5 ui-monospace,monospace;white-space:pre-wrap`;
  let source;

  // A browser keeps only six connections to one server, so a hidden tab gives its own back.
  const listen = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(events);
    source.onmessage = ({ data }) => {
      const news = JSON.parse(data);
      if (news.version !== version) {
        sessionStorage.setItem("cutline-scroll", JSON.stringify([location.pathname, scrollY]));
        return location.reload();
      }
      overlay.textContent = ["The build failed, so this is the last good page.", ...news.faults].join("\n\n");
      if (news.faults.length) document.body.append(overlay);
      else overlay.remove();
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();

  const [path, top] = JSON.parse(sessionStorage.getItem("cutline-scroll")) ?? [];
  sessionStorage.removeItem("cutline-scroll");
  if (path === location.pathname) addEventListener("load", () => scrollTo(0, top));
}

// Live cells: the editor's keys and colours, the order in which cells run, and their results.
// The build puts cutlineLiveStyles after this, to save a request.
const INDENT = "    ";
const TABLE_PARTS = /^(table|thead|tbody|tr|th|td|p|small)$/;
const TERMINAL_CODES = /\x1b\[[\d;]*[a-z]/gi;
const TOKENS = new RegExp([
  "(?<c>#.*)",
  String.raw`(?<s>\b[rbfRBF]{1,2}(?=["'])|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
  String.raw`(?<m>\b\d[\d_]*\.?\d*(?:e[-+]?\d+)?)`,
  String.raw`\b(?<k>and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|None|True|False)\b`,
  String.raw`(?<![.\w])(?<f>abs|all|any|dict|enumerate|float|input|int|len|list|max|min|print|range|round|set|sorted|str|sum|tuple|type|zip)\b`,
].join("|"), "g");

const colour = ({ editor, code }) => {
  const text = `${editor.value}\n`;
  const parts = new DocumentFragment();
  let end = 0;
  for (const token of text.matchAll(TOKENS)) {
    const className = Object.keys(token.groups).find((name) => token.groups[name]);
    parts.append(text.slice(end, token.index), element("span", { className, textContent: token[0] }));
    end = token.index + token[0].length;
  }
  code.replaceChildren(parts, text.slice(end));
};

// Unlike setting the value, execCommand can be undone.
const replace = (editor, start, end, text) => {
  editor.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
};

// Tab is left to move the focus. Phones send no key events for Enter or Backspace, so those are met as input.
const addIndenting = (editor) => {
  const lineStart = () => editor.value.slice(0, editor.selectionStart).lastIndexOf("\n") + 1;
  editor.addEventListener("beforeinput", (event) => {
    const { selectionStart: start, selectionEnd: end } = editor;
    const before = editor.value.slice(lineStart(), start);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      replace(editor, start, end, `\n${before.match(/^\s*/)[0]}${/^[^#]*[:([{]\s*(#.*)?$/.test(before) ? INDENT : ""}`);
    } else if (event.inputType === "deleteContentBackward" && start === end && /^ +$/.test(before)) {
      event.preventDefault();
      replace(editor, start - (before.length % INDENT.length || INDENT.length), end, "");
    }
  });
  editor.addEventListener("keydown", (event) => {
    // Some keyboards type a bracket with AltGr, which counts as Ctrl and Alt.
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["[", "]"].includes(event.key)) return;
    event.preventDefault();
    const [start, isSelection] = [lineStart(), editor.selectionStart < editor.selectionEnd];
    const end = `${editor.value}\n`.indexOf("\n", editor.selectionEnd - isSelection);
    const lines = editor.value.slice(start, end);
    const moved = event.key === "]" ? lines.replace(/^/gm, INDENT) : lines.replace(/^ {1,4}/gm, "");
    if (moved !== lines) replace(editor, start, end, moved);
    if (isSelection) editor.selectionStart = start;
  });
};

// Only the shape of a table and its text, so that nothing that code gives can become markup.
const tableFrom = (node) => {
  if (node.nodeType === Node.TEXT_NODE) return [node.data];
  const children = node.localName === "style" ? [] : [...node.childNodes].flatMap(tableFrom);
  if (!TABLE_PARTS.test(node.localName)) return children;
  const copy = element(node.localName === "th" && !node.textContent.trim() ? "td" : node.localName);
  for (const name of ["colSpan", "rowSpan"]) if (node[name] > 1) copy[name] = node[name];
  copy.append(...children);
  return [copy];
};

const altText = ({ title, panels }) => {
  const axis = (about, words) => {
    const [first, last] = about?.ends ?? [];
    const parts = [about?.label, last ? say("from {first} to {last}", { first, last }) : first].filter(Boolean);
    return parts.length ? words(parts.join(", ")) : "";
  };
  const sentences = panels.flatMap((panel) => [
    panel.title,
    axis(panel.x, (axis) => say("Horizontal axis: {axis}", { axis })),
    axis(panel.y, (axis) => say("Vertical axis: {axis}", { axis })),
  ]);
  return `${[say("Figure"), title, ...sentences].filter(Boolean).join(". ")}.`;
};

const scroller = (tag, ariaLabel, className = "") => element(tag, { className: `scroll ${className}`, tabIndex: 0, role: "group", ariaLabel });
const note = (textContent) => element("p", { className: "note-below", textContent });

// What each kind of message from the runner adds to a cell's result.
const PARTS = {
  text: ({ text }, { result }) => {
    const printed = result.lastChild?.matches(".printed") ? result.lastChild : scroller("pre", say("Output"), "printed");
    printed.append(text.replace(TERMINAL_CODES, ""));
    if (text.includes("\r")) printed.textContent = printed.textContent.replace(/[^\n]*\r(?!\n)/g, "");
    return printed;
  },
  table: ({ html }) => {
    const table = scroller("div", say("Table"), "frame-output");
    table.append(...tableFrom(new DOMParser().parseFromString(html, "text/html").body));
    return table;
  },
  figure: ({ png, density = 1, ...words }) => {
    const onload = ({ target }) => { target.width = target.naturalWidth / density; };
    return element("img", { className: "sheet", src: `data:image/png;base64,${png}`, alt: altText(words), onload });
  },
  error: ({ frames, text }, cell) => {
    const lines = frames.map(({ cell: number, line, code }) =>
      `${number === cell.number ? say("Line {line}", { line }) : say("Cell {number}, line {line}", { number, line })}: ${code}\n`);
    const error = element("pre", { className: "failed" });
    error.append(...lines, element("strong", { textContent: text }));
    return error;
  },
  verdict: ({ verdict, text, line }, cell) => {
    const words = {
      right: cell.has_held_checks ? say("Correct. That is by the public checks alone, as others are held back.") : say("Correct."),
      wrong: `${say("Not yet:")} ${text}`,
      missing: `${say("Not yet: the answer is missing, or not of the right kind")} (${say("Check, line {line}", { line })}: ${text})`,
      failed: say("Not yet: fix the error first."),
    };
    const textContent = words[verdict].replace(/\s*[:：] $/, ".");
    return element("p", { className: `verdict ${verdict}`, textContent });
  },
  cut: () => note(say("The rest of the output is left out.")),
  skipped: ({ text }) => note(say("{command} is left out, as it doesn’t work in a browser.", { command: text })),
  unshown: () => note(say("This output can be shown only in a notebook.")),
};

// Python, in a worker. Ending the worker is the only way to stop it that needs no special headers.
class Python {
  constructor(page, notebook) {
    const address = (path) => new URL(path, location).href;
    this.worker = new Worker(page.dataset.worker, { type: "module" });
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.end(event.message ? "crashed" : "download");
    };
    this.worker.onmessage = ({ data }) => {
      if (data.kind === "done") this.job.resolve(data.succeeded);
      else if (data.kind === "failure") this.end(data.reason);
      else this.job.listener(data);
    };
    this.worker.postMessage({
      ...notebook,
      kind: "start",
      pyodide: address(notebook.pyodide),
      files: notebook.files.map(([name, path]) => [name, address(path)]),
      withoutInput: say("This browser can’t wait for input(). Give the value in the code."),
    });
  }

  run(request, listener) {
    return new Promise((resolve, reject) => {
      this.job = { resolve, reject, listener };
      if (this.reason) reject(this.reason); // it ended between two cells
      else this.worker.postMessage({ kind: "run", ...request });
    });
  }

  end(reason) {
    this.worker.terminate();
    this.worker.onmessage = null;
    this.reason = reason;
    this.job.reject(reason);
  }
}

document.currentScript.provided = (page, notebook, onPage) => {
  // A deck may show only some of the notebook's cells. The rest run unseen.
  const cells = notebook.cells.map((cell, position) =>
    Object.assign(onPage.find(({ box }) => Number(box.dataset.live) === cell.step) ?? {}, cell, { position }));
  const codeOf = (cell) => cell.editor?.value ?? cell.source;
  let python;
  let queue = [];

  const show = (cell, message) => {
    if (!cell.box) return;
    const part = PARTS[message.kind](message, cell);
    if (!part.parentNode) cell.result.append(part);
  };

  const clear = (cell, showsResult) => {
    if (!cell.box) return;
    cell.result.replaceChildren();
    cell.box.classList.toggle("has-run", showsResult);
    cell.reset.hidden = !showsResult;
    cell.state.replaceChildren();
  };

  const showProgress = ({ state }, { what, share }) => {
    const words = say("Loading {what}…", { what });
    if (state.firstChild?.data !== words) state.replaceChildren(words, element("progress", { ariaHidden: true }));
    if (share) state.lastChild.value = share;
  };

  const ask = (cell, prompt) => {
    const [form, label] = [element("form"), element("label", { textContent: prompt || say("Your answer") })];
    const field = element("input", { type: "text", autocomplete: "off", autocapitalize: "off" });
    label.append(field);
    form.append(label);
    form.onsubmit = (event) => {
      event.preventDefault();
      python.worker.postMessage({ kind: "answer", text: field.value });
      cell.run.focus();
      form.remove();
    };
    cell.result.append(form);
    field.focus();
  };

  // A cell that runs only for another's sake keeps the output that it was built with, unless that would mislead.
  const runOne = async (cell, asked) => {
    const code = codeOf(cell);
    const isAnswer = Boolean(cell.box) && cells[cell.last].checks.length > 0;
    const held = [];
    let isShown = cell.position >= asked.position || code !== cell.source || cell.box?.matches(".has-run");
    let hasBegun = false;
    const listener = (message) => {
      if (message.kind === "progress") return showProgress(asked, message);
      if (message.kind === "input") return ask(asked, message.text);
      if (message.kind === "resumed") return asked.state.replaceChildren(say("Running…"));
      if (message.kind === "begun") {
        hasBegun = true;
        for (const { state } of onPage) if (state.textContent === page.firstElementChild.textContent) state.replaceChildren();
        if (isShown) clear(cell, true);
        return asked.state.replaceChildren(say("Running…"));
      }
      if (message.kind === "error" && !isShown && !cell.may_fail) {
        isShown = true;
        clear(cell, true);
        for (const earlier of held) show(cell, earlier);
      }
      return isShown ? show(cell, message) : held.push(message);
    };
    try {
      cell.hasFailed = !await python.run({ code, number: cell.number ?? 0, checks: cell.checks, isAnswer }, listener);
    } catch (reason) {
      if (hasBegun && code !== cell.source && reason !== "download") cell.endless = code;
      throw reason;
    }
    [cell.ran, cell.endless] = [code, null];
    if (cell.hasFailed && isAnswer && isShown) show(cell, { kind: "verdict", verdict: "failed" });
  };

  const runWithThoseAbove = async (asked) => {
    python ??= new Python(page, notebook);
    const above = cells.slice(0, asked.position).filter((cell) => !cell.is_optional && (cell.box || !cell.is_for_slides));
    for (const cell of above) if (![cell.ran, cell.endless].includes(codeOf(cell))) await runOne(cell, asked);
    await runOne(asked, asked);
    for (const cell of cells.slice(asked.position + 1, asked.last + 1)) {
      if (asked.hasFailed) cell.result?.querySelector(".verdict")?.remove();
      else await runOne(cell, asked);
    }
    const failed = above.find((cell) => (cell.hasFailed && !cell.may_fail) || cell.endless === codeOf(cell));
    if (failed) asked.state.replaceChildren(say("A cell above did not run to its end."));
    else asked.state.replaceChildren(asked.result.firstChild ? "" : say("Done"));
  };

  const explain = (reason) => {
    if (reason === "stopped") return [say("Stopped. Python will start afresh.")];
    if (reason === "crashed") return [say("Python crashed, and will start afresh.")];
    const [failure, ...link] = page.lastElementChild.cloneNode(true).childNodes;
    const fromDisk = `${say("This browser doesn’t run code in a page that was opened from disk.")} `;
    return [location.protocol === "file:" ? fromDisk : failure, ...link];
  };

  const leaveQueue = (cell) => {
    if (document.activeElement === cell.stop) cell.run.focus();
    cell.stop.hidden = true;
    cell.run.ariaDisabled = null;
    cell.result.querySelector("form")?.remove();
  };

  const work = async () => {
    try {
      for (; queue.length; leaveQueue(queue.shift())) await runWithThoseAbove(queue[0]);
    } catch (reason) {
      python = null;
      for (const cell of cells) cell.ran = null;
      for (const cell of queue) {
        cell.state.replaceChildren(...explain(reason));
        leaveQueue(cell);
      }
      queue = [];
    }
  };

  document.head.append(element("style", { textContent: cutlineLiveStyles }));
  for (const [position, cell] of onPage.entries()) {
    cell.number = position + 1;
    cell.stop = element("button", { type: "button", textContent: say("Stop"), hidden: true, onclick: () => python.end("stopped") });
    cell.result = element("div", { className: "live-result", ariaLive: "polite" });
    cell.run.after(cell.stop); // Reset is at the far end, so that a second click on Stop can't land on it
    cell.tools.after(cell.result);
    addIndenting(cell.editor);
    cell.editor.addEventListener("input", () => colour(cell));
    if (cell.editor.value !== cell.source) colour(cell);
  }

  return {
    run(cell) {
      if (queue.includes(cell)) return;
      cell.stop.hidden = false;
      cell.run.ariaDisabled = true;
      cell.state.replaceChildren(say("Waiting…"));
      if (queue.push(cell) === 1) work();
    },
    reset(cell) {
      cell.editor.focus();
      if (cell.editor.value !== cell.source) replace(cell.editor, 0, cell.editor.value.length, cell.source);
      clear(cell, false);
      if (!python) cell.state.append(page.firstElementChild.textContent);
    },
  };
};

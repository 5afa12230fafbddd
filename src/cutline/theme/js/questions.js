// Checks an answer against the question's key, which is also what a reader without JavaScript sees.
const matches = (typed, { low, high, percent }) => {
  const text = typed.replace(/[\s$€£%]/g, "").replace("−", "-");
  // 1,179 has a thousands separator; 0,6 has a decimal comma.
  const plain = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : text.replace(",", ".");
  const [top, bottom = 1] = plain.split("/").map((part) => (part ? Number(part) : NaN));
  const value = top / bottom;
  const scaled = typed.includes("%") ? [percent ? value : value / 100] : percent ? [value, value * 100] : [value];
  return Number.isNaN(value) ? null : scaled.some((number) => Number(low) <= number && number <= Number(high));
};

for (const question of document.querySelectorAll("form.question")) {
  const key = [...question.querySelectorAll(".key > li")];
  const response = question.querySelector(".response");
  const answer = question.querySelector(".answer");
  const isRight = (entry) => "right" in entry.dataset;
  const predicts = question.classList.contains("predict");

  const respond = (right, title, entries = []) => {
    const heading = Object.assign(document.createElement("p"), { className: "block-title", textContent: title });
    const feedback = entries.map((entry) => entry.querySelector(".feedback").cloneNode(true));
    for (const element of feedback.flatMap((part) => [...part.querySelectorAll("[id]")])) element.removeAttribute("id");
    response.dataset.right = right;
    response.replaceChildren(heading, ...feedback);
  };

  question.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = question.querySelector("input[type=text]")?.value;
    const boxes = [...question.querySelectorAll(".option input")];
    if (typed !== undefined) {
      if (matches(typed, {}) === null) return respond("", "Type a number, such as 0.25, 25% or 1/4.");
      const found = key.filter((entry) => matches(typed, entry.dataset));
      const right = found.filter(isRight);
      respond(right.length > 0, right.length ? "Correct." : "Not quite. Try again.", right.length ? right : found);
    } else if (boxes.length) {
      const chosen = key.filter((_, index) => boxes[index].checked);
      if (!chosen.length) return respond("", "Choose an answer first.");
      const right = chosen.every(isRight) && (predicts || chosen.length === key.filter(isRight).length);
      const wrong = predicts ? "The data says otherwise." : chosen.every(isRight) ? "There is more to choose." : "Not quite. Try again.";
      respond(right, right ? "Correct." : wrong, chosen);
    } else {
      respond("", "Compare your prediction with the result below.");
    }
    if (predicts) {
      question.classList.add("predicted");
      answer.open = true;
    }
  });
}

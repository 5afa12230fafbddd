() => [...document.querySelectorAll('.drawing svg')].map((svg) => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll('text')].filter((text) => !text.closest('[display=none]') && text.textContent.trim());
  const boxes = texts.map((text) => text.getBoundingClientRect());
  const scale = (text) => Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  return {
    name: svg.ariaLabel,
    smallest: Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * scale(text))),
    clipped: texts.filter((_, i) => boxes[i].left < frame.left - 1 || boxes[i].right > frame.right + 1
      || boxes[i].top < frame.top - 2 || boxes[i].bottom > frame.bottom + 2).map((text) => text.textContent),
    overlapping: texts.filter((_, i) => boxes.some((other, j) => j < i
      && shared(boxes[i], other, 'left', 'right') > 1 && shared(boxes[i], other, 'top', 'bottom') > 3)).map((text) => text.textContent),
  };
})

(widget) => {
  const slider = widget.querySelector('input');
  history.replaceState = () => {};
  return Array.from({ length: Number(slider.max) + 1 }, (_, state) => {
    slider.value = state;
    slider.dispatchEvent(new Event('input'));
    const dots = [...widget.querySelectorAll('.drawing ~ .drawing [data-move]:has(use)')].map((mark) => {
      const dot = mark.querySelector('use'), { e, f } = mark.transform.baseVal[0].matrix;
      return mark.getAttribute('display') === 'none' ? null : [dot.x.baseVal.value + e, dot.y.baseVal.value + f];
    });
    return {
      spoken: slider.getAttribute('aria-valuetext'),
      summary: widget.querySelector('[aria-live]').textContent,
      texts: [...widget.querySelectorAll('[data-column]')].map((slot) => slot.textContent),
      picture: [...widget.querySelectorAll('[data-move], [data-show]')].map((m) => m.getAttribute('transform') + m.getAttribute('display')).join(),
      verdict: widget.dataset.verdict,
      dots,
    };
  });
}

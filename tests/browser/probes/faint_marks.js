// The contrast of each mark's stronger colour (outline or fill) with the page. Grid lines and backdrops are no marks.
() => {
  const pen = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const paper = getComputedStyle(document.body).backgroundColor;
  const light = (colour, opacity = 1) => {
    for (const [fill, alpha] of [[paper, 1], [colour, opacity]]) {
      Object.assign(pen, { fillStyle: fill, globalAlpha: alpha }).fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) => (v / 255 <= 0.04045 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const contrast = (colour, opacity) => colour === 'none' ? 1 : Math.max(light(colour, opacity) / light(paper), light(paper) / light(colour, opacity));
  const marks = [...document.querySelectorAll('.drawing [style*="--chart"]')].filter((mark) => {
    const colours = mark.getAttribute('style').match(/--chart-\w+/g);
    const isWash = /fill-opacity/.test(mark.getAttribute('style')) && !/stroke/.test(mark.getAttribute('style'));
    return !isWash && colours.some((name) => !/grid|tint|paper/.test(name));
  });
  return [marks.length, marks.filter((mark) => {
    const style = getComputedStyle(mark);
    return Math.max(contrast(style.fill, style.fillOpacity), contrast(style.stroke, style.strokeOpacity)) < 3;
  }).map((mark) => mark.getAttribute('style'))];
}

"""Drawing: the canvas, the SVG renderer, label placement and the palette."""

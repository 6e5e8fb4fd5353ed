// Zooming and panning a canvas within a frame that scrolls.

const ZOOM_STEP = 1.25;
const ZOOM_LIMITS = [0.005, 2.5];
const READABLE_ZOOM = 0.8;

/** Gives the `controls`, and `fitReadably`, which fits the width only while the text stays legible. */
function zoomable(frame, canvas) {
  const value = h("span.value");
  let zoom = 1;

  /** What is at `x` and `y` in the frame stays there. */
  function zoomTo(wanted, x = frame.clientWidth / 2, y = 0) {
    const factor = Math.min(Math.max(wanted, ZOOM_LIMITS[0]), ZOOM_LIMITS[1]) / zoom;
    const fromStart = frame.dir === "rtl" ? x - frame.clientWidth : x;
    const [left, top] = [frame.scrollLeft + fromStart, frame.scrollTop + y];
    canvas.style.zoom = zoom *= factor;
    frame.scrollTo(left * factor - fromStart, top * factor - y);
    value.textContent = `${Math.round(100 * zoom)}%`;
  }

  const byWidth = () => Math.min(1, (frame.clientWidth - 2) / canvas.offsetWidth);
  const fit = () => zoomTo(Math.min(byWidth(), (frame.clientHeight - 2) / canvas.offsetHeight));
  frame.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const { left, top } = frame.getBoundingClientRect();
    const steps = Math.max(-1, Math.min(1, -event.deltaY / 50));
    zoomTo(zoom * ZOOM_STEP ** steps, event.clientX - left, event.clientY - top);
  };
  frame.onpointermove = ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) frame.scrollBy(-movementX, -movementY);
  };
  const controls = h(
    "div.group",
    {},
    h("button", { "aria-label": "Zoom out", onclick: () => zoomTo(zoom / ZOOM_STEP) }, "−"),
    value,
    h("button", { "aria-label": "Zoom in", onclick: () => zoomTo(zoom * ZOOM_STEP) }, "+"),
    h("button", { onclick: fit }, "Fit"),
  );
  return { controls, fitReadably: () => zoomTo(Math.max(byWidth(), READABLE_ZOOM), 0) };
}

// What the report and the studio share: turning a story's pictures, and moving about the map.
// Listeners sit on the document, so they serve parts that are put on the page later.
"use strict";

function showSlide(story, number) {
  const slides = [...story.querySelectorAll(".slides figure")];
  if (!slides[number]) return;
  slides.forEach((slide, index) => slide.classList.toggle("shown", index === number));
  story.querySelector(".pager output").value = `${number + 1} of ${slides.length}`;
  for (const button of story.querySelectorAll("[data-slide]")) {
    button.ariaCurrent = Number(button.dataset.slide) === number ? "step" : null;
  }
}

// On a narrow page the steps stand below the picture, which may be out of view.
function chooseStep(story, number) {
  showSlide(story, number);
  story.querySelector(".shown .shot").scrollIntoView({ block: "nearest" });
}

// Shows a picture over the page, at no less than the size of the app's own window.
function enlarge(shot) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: "The picture" });
  const close = Object.assign(document.createElement("button"), { textContent: "Close" });
  const frame = Object.assign(document.createElement("div"), { tabIndex: 0 });
  frame.append(shot.cloneNode(true));
  dialog.append(close, frame);
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  frame.querySelector(".mark")?.scrollIntoView({ block: "center", inline: "center" });
}

function turnSlide(story, by) {
  const slides = [...story.querySelectorAll(".slides figure")];
  showSlide(story, slides.findIndex((slide) => slide.classList.contains("shown")) + by);
}

// Keeps the middle of the view where it is.
function zoomMap(canvas, factor) {
  const map = canvas.querySelector("svg");
  const whole = map.viewBox.baseVal;
  const fitted = Math.min(canvas.clientWidth, (innerHeight * 0.75 * whole.width) / whole.height, whole.width);
  const before = map.getBoundingClientRect().width;
  const after = factor === "fit" ? fitted : Math.min(Math.max(before * factor, fitted), whole.width * 3);
  const [x, y] = [canvas.scrollLeft + canvas.clientWidth / 2, canvas.scrollTop + canvas.clientHeight / 2];
  map.style.width = `${after}px`;
  canvas.scrollTo((x * after) / before - canvas.clientWidth / 2, (y * after) / before - canvas.clientHeight / 2);
}

function centreOn(canvas, node) {
  const [frame, box] = [canvas.getBoundingClientRect(), node.getBoundingClientRect()];
  canvas.scrollBy(box.left + box.width / 2 - frame.left - frame.width / 2, box.top - frame.top - frame.height / 2);
}

// As wide as its frame, unless that would make it too small to read; and with a crash, or else the start, in view.
function openMap(atlas) {
  const canvas = atlas.querySelector(".canvas");
  const map = canvas.querySelector("svg");
  const whole = map.viewBox.baseVal.width;
  map.style.width = `${Math.min(Math.max(canvas.clientWidth, whole * 0.75), whole)}px`;
  centreOn(canvas, map.querySelector(".node.crash") ?? map.querySelector(".node"));
}

function lightUp(atlas, nodes, isLit) {
  for (const node of atlas.querySelectorAll(".node")) node.classList.toggle("lit", nodes.includes(node.dataset.node));
  for (const arrow of atlas.querySelectorAll(".arrow")) arrow.classList.toggle("lit", isLit(arrow.dataset));
  for (const place of atlas.querySelectorAll("[data-place]")) place.hidden = `${nodes}` !== place.dataset.place;
}

function showRoute(atlas, route) {
  lightUp(atlas, route, ({ from, to }) => route.some((node, index) => node === from && route[index + 1] === to));
  centreOn(atlas.querySelector(".canvas"), atlas.querySelector(`.node[data-node="${route.at(-1)}"]`));
}

function chooseNode(control) {
  const [atlas, chosen] = [control.closest(".atlas"), control.dataset.node];
  const node = atlas.querySelector(chosen ? `.node[data-node="${chosen}"]` : ".node.lit");
  lightUp(atlas, [chosen], ({ from }) => from === chosen);
  if (control === node) return;
  node.focus({ preventScroll: true }); // the button that had the focus is hidden now
  centreOn(atlas.querySelector(".canvas"), node);
  node.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-slide], [data-turn], [data-zoom], [data-node]");
  const { slide, turn, zoom, node } = control?.dataset ?? {};
  if (slide) chooseStep(control.closest(".story"), Number(slide));
  if (turn) turnSlide(control.closest(".story"), Number(turn));
  if (zoom) zoomMap(control.closest(".atlas").querySelector(".canvas"), zoom);
  if (node !== undefined) chooseNode(control);
  if (target.closest("[data-enlarge], .slides .shot")) enlarge(target.closest(".viewer").querySelector(".shown .shot"));
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const story = event.target.closest(".story");
  if (by && story && !event.altKey) turnSlide(story, by);
  else if (["Enter", " "].includes(event.key) && event.target.matches(".node")) chooseNode(event.target);
  else return;
  event.preventDefault();
});

document.addEventListener("pointermove", ({ target, buttons, pointerType, movementX, movementY }) => {
  if (buttons === 1 && pointerType === "mouse") target.closest?.(".canvas")?.scrollBy(-movementX, -movementY);
});

document.addEventListener("wheel", (event) => {
  const canvas = event.ctrlKey && event.target.closest(".canvas"); // a pinch on a trackpad arrives like this too
  if (!canvas) return;
  event.preventDefault();
  zoomMap(canvas, event.deltaY < 0 ? 1.1 : 0.9);
}, { passive: false });

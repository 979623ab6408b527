// The live app: its screen, and what a run is doing.

import { Offers } from "./offers.js";
import { $, counted, element, say, sentence } from "./page.js";

const ACTIVITIES = {
  starting: "Starting the app…",
  acting: "Carrying it out…",
  playing: "Playing",
  running: "Running",
  proving: "Breaking the app on purpose",
  checking: "Checking that the runner finds the same place",
};
const WHEEL_PAUSE = 300; // milliseconds

const placed = ([left, top, width, height]) => `left:${left}%;top:${top}%;width:${width}%;height:${height}%`;

export class Live {
  frame = null;
  isIdle = false;
  #view = {};
  #dismissed = ""; // a problem that the author has since worked on
  #lastWheel = -Infinity;

  // `perform(offer, fields)` carries out an offer's sentence.
  constructor(files, perform) {
    this.perform = perform;
    this.offers = new Offers(() => ({ file: files.name, frame: this.frame.number }), perform, () => this.#showHint());
    $("#more").onclick = () => this.offers.show($("#more"), {});
    for (const button of document.querySelectorAll("[data-scroll]")) {
      button.onclick = () => this.#scroll(button.dataset.scroll);
    }
    $("#screen").addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    $("#screen").onclick = (event) => this.#point(event);
  }

  show(view) {
    if ("frame" in view) this.#showFrame(view.frame);
    this.#view = view;
    this.isIdle = view.activity === "idle";
    if (!this.isIdle) this.#dismissed = "";
    this.#showHint();
    this.#showTrouble();
    const entry = ([text, isAdded]) => element("li", {}, isAdded ? element("span", { className: "added" }, "searching") : "", ` ${text}`);
    $("#log").replaceChildren(...(this.#isTakingSteps ? view.log.map(entry) : []));
    $("#hotspots").inert = $("#floating").inert = !this.isIdle;
    for (const button of document.querySelectorAll("[data-needs-app]")) button.disabled = !(this.isIdle && this.frame);
    for (const button of document.querySelectorAll("[data-needs-idle]")) button.disabled = !this.isIdle;
    $("#stop").disabled = this.isIdle || view.is_stopped;
  }

  dismissProblem() {
    this.#dismissed = this.#view.problem;
    if (this.frame) this.#showTrouble();
  }

  get #isTakingSteps() {
    return !["idle", "starting", "acting"].includes(this.#view.activity);
  }

  #showHint() {
    const { activity, actions, doing, is_stopped } = this.#view;
    const pointing = this.offers.dragging ? "Now point at where to drop it. Esc cancels." : "Point at anything on the screen to act on it or check it.";
    const idle = (is_stopped ? "Stopped. " : "") + (this.frame ? pointing : "The app is not running.");
    const busy = ACTIVITIES[activity] + (this.#isTakingSteps ? `: ${doing || `${counted(actions, "action")} so far`}` : "");
    say($("#activity"), this.isIdle ? idle : is_stopped ? "Stopping…" : busy);
  }

  #showTrouble() {
    const problem = this.frame && this.#view.problem === this.#dismissed ? "" : this.#view.problem;
    const trouble = problem || (this.frame && !this.frame.is_in_app && this.isIdle ? this.frame.alt : "");
    say($("#trouble"), sentence(trouble));
    $("#trouble").hidden = !trouble;
  }

  #showFrame(frame) {
    const keepsPicture = this.frame && frame?.is_frozen; // a page that waits for an answer cannot be photographed
    this.frame = frame;
    $("#screen").hidden = !frame;
    if (!frame) return;
    $("#screen").style.setProperty("--ratio", frame.size[0] / frame.size[1]);
    $("main").classList.toggle("for-wide-app", frame.size[0] > frame.size[1]);
    Object.assign($("#screen img"), { alt: frame.alt }, keepsPicture ? {} : { src: frame.picture });
    Object.assign($("#screen .mark"), { hidden: !frame.touched, style: frame.touched ? placed(frame.touched) : "" });
    const widgets = frame.touched ? [] : frame.widgets;
    this.#showButtons($("#hotspots"), widgets.filter(({ area }) => area));
    this.#showButtons($("#floating"), widgets.filter(({ area }) => !area));
  }

  // Reuses the buttons that are there, so that a ticking page does not take the focus away.
  // They are in reading order for the keyboard, with the smaller on top for the pointer.
  #showButtons(parent, widgets) {
    while (parent.children.length > widgets.length) parent.lastChild.remove();
    widgets.forEach(({ index, name, role, area }, at) => {
      const button = parent.children[at] ?? parent.appendChild(element("button", { ariaHasPopup: "dialog" }));
      button.ariaLabel = `${name} (${role})`.trim();
      Object.assign(button.dataset, { index, role });
      if (area) button.style = `${placed(area)};z-index:${Math.round(1e6 - area[2] * area[3] * 100)}`;
      else say(button, name || role);
    });
  }

  #point({ target, detail, offsetX, offsetY }) {
    if (!target.dataset.index) return;
    const shares = detail ? [offsetX / target.clientWidth, offsetY / target.clientHeight] : [0.5, 0.5];
    this.offers.show(target, { widget: Number(target.dataset.index), point: shares.map((share) => Math.round(share * 100)) });
  }

  // One turn of the wheel sends many events, and scrolls the app once.
  #wheel(event) {
    if (event.ctrlKey || !event.deltaY) return;
    event.preventDefault();
    const isNewTurn = event.timeStamp - this.#lastWheel > WHEEL_PAUSE;
    this.#lastWheel = event.timeStamp;
    if (isNewTurn && this.isIdle) this.#scroll(event.deltaY > 0 ? "down" : "up");
  }

  #scroll(direction) {
    return this.perform({ sentence: `I scroll ${direction}` });
  }
}

// The live app: its screen, the sentences that pointing offers, and what a run is doing.

import { $, call, counted, element, say, sentence } from "./page.js";

const ACTIVITIES = { starting: "Starting the app…", acting: "Carrying it out…", playing: "Playing", running: "Running" };
const KINDS = { action: "Do", check: "Check" };
const WHEEL_PAUSE = 300; // milliseconds
const GAP = 8; // pixels between the offers and their widget, or the window's edge

const placed = ([left, top, width, height]) => `left:${left}%;top:${top}%;width:${width}%;height:${height}%`;

export class Live {
  frame = null;
  isIdle = false;
  #lastWheel = -Infinity;

  // `perform(offer, words)` carries out an offer's sentence.
  constructor(perform) {
    this.perform = perform;
    $("#more").onclick = () => this.#offer($("#more"), {});
    for (const button of document.querySelectorAll("[data-scroll]")) {
      button.onclick = () => this.#scroll(button.dataset.scroll);
    }
    $("#screen").addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    $("#offers").addEventListener("beforetoggle", ({ newState }) => {
      if (newState === "closed") $("#screen .chosen")?.classList.remove("chosen");
    });
  }

  show({ activity, actions, log, problem, ...view }) {
    if ("frame" in view) this.#showFrame(view.frame);
    this.isIdle = activity === "idle";
    const isTaking = ["playing", "running"].includes(activity);
    const hint = this.frame ? "Point at anything on the screen to act on it or check it." : "The app is not running.";
    say($("#activity"), (ACTIVITIES[activity] ?? hint) + (isTaking ? `: ${counted(actions, "action")} so far` : ""));
    const trouble = problem || (this.frame && !this.frame.is_in_app && this.isIdle ? this.frame.alt : "");
    say($("#trouble"), sentence(trouble));
    $("#trouble").hidden = !trouble;
    const entry = ([text, isAdded]) => element("li", {}, isAdded ? element("span", { className: "added" }, "searching") : "", ` ${text}`);
    $("#log").replaceChildren(...(isTaking ? log.map(entry) : []));
    $("#screen div").inert = !this.isIdle;
    for (const button of document.querySelectorAll("[data-needs-app]")) button.disabled = !(this.isIdle && this.frame);
    for (const button of document.querySelectorAll("#run, #play, #restart")) button.disabled = !this.isIdle;
    $("#stop").disabled = this.isIdle;
  }

  #showFrame(frame) {
    this.frame = frame;
    $("#screen").hidden = !frame;
    if (!frame) return;
    $("#screen").style.setProperty("--ratio", frame.size[0] / frame.size[1]);
    $("main").classList.toggle("for-wide-app", frame.size[0] > frame.size[1]);
    Object.assign($("#screen img"), { src: frame.picture, alt: frame.alt });
    const parts = frame.touched
      ? [element("i", { className: "mark", style: placed(frame.touched) })]
      : frame.widgets.map((widget) => this.#hotspot(widget));
    $("#screen div").replaceChildren(...parts);
  }

  // In reading order for the keyboard, and with the smaller on top for the pointer.
  #hotspot({ index, name, role, area }) {
    const style = `${placed(area)};z-index:${Math.round(1e6 - area[2] * area[3] * 100)}`;
    const button = element("button", { style, ariaLabel: `${name} (${role})`.trim(), ariaHasPopup: "dialog" });
    button.onclick = ({ detail, offsetX, offsetY }) => {
      const shares = detail ? [offsetX / button.clientWidth, offsetY / button.clientHeight] : [0.5, 0.5];
      this.#offer(button, { widget: index, point: shares.map((share) => Math.round(share * 100)) });
    };
    return button;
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

  async #offer(anchor, about) {
    const box = anchor.getBoundingClientRect();
    const { offers } = await call("offers", { frame: this.frame.number, ...about });
    const parts = offers.flatMap((offer, index) => [
      ...(offer.kind === offers[index - 1]?.kind ? [] : [element("p", { className: "label" }, KINDS[offer.kind])]),
      this.#choice(offer),
    ]);
    const popover = $("#offers");
    const nothing = element("p", { className: "quiet" }, "No sentence picks this out. It needs a name or a label.");
    popover.replaceChildren(...(offers.length ? parts : [nothing]));
    popover.togglePopover(true);
    anchor.classList.add("chosen");
    const [width, height] = [popover.offsetWidth, popover.offsetHeight];
    const top = box.bottom + GAP + height < innerHeight ? box.bottom + GAP : box.top - GAP - height;
    popover.style.top = `${Math.max(top, GAP)}px`;
    popover.style.left = `${Math.max(Math.min(box.left, innerWidth - width - GAP), GAP)}px`;
    popover.querySelector("input, select, button")?.focus();
  }

  #choice(offer) {
    const choose = (words) => {
      $("#offers").hidePopover();
      return this.perform(offer, words);
    };
    if (!offer.asks) return element("button", { onclick: () => void choose() }, offer.sentence);
    const field = offer.choices.length
      ? element("select", {}, ...offer.choices.map((value) => element("option", { value }, value)))
      : element("input", { placeholder: offer.asks === "Text" ? "Text, or ${NAME} for a secret" : offer.asks, required: true });
    field.ariaLabel = offer.sentence;
    const form = element("form", {}, element("span", {}, offer.sentence), field, element("button", {}, "Add"));
    form.onsubmit = (event) => {
      event.preventDefault();
      choose(field.value);
    };
    return form;
  }
}

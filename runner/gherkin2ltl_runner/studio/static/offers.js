// The sentences that pointing offers, in a popover beside the thing.

import { $, call, element } from "./page.js";

const KINDS = { action: "Do", check: "Check" };
const GAP = 8; // pixels between the offers and their widget, or the window's edge

export class Offers {
  dragging = null; // an offer that waits for the author to point at its destination
  #box;

  constructor(context, perform, onDragging) {
    Object.assign(this, { context, perform, onDragging });
    $("#offers").addEventListener("beforetoggle", ({ newState }) => {
      if (newState === "closed") $("#screen .chosen")?.classList.remove("chosen");
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#drag(null));
  }

  #drag(offer) {
    this.dragging = offer;
    this.onDragging();
  }

  async show(anchor, about) {
    const { dragging } = this;
    this.#drag(null);
    if (dragging && "widget" in about) {
      const fields = { frame: this.context().frame, widget: about.widget, sentence: dragging.sentence };
      return this.perform({ ...dragging, ...(await call("destination", fields)) });
    }
    this.#box = anchor.getBoundingClientRect();
    const { offers, gestures } = await call("offers", { ...this.context(), ...about });
    const parts = offers.flatMap((offer, index) => [
      ...(offer.kind === offers[index - 1]?.kind ? [] : [element("p", { className: "label" }, KINDS[offer.kind])]),
      this.#choice(offer),
    ]);
    if (gestures.length) parts.push(element("p", { className: "label" }, "Other gestures"), ...gestures.map((offer) => this.#choice(offer)));
    const popover = $("#offers");
    const nothing = element("p", { className: "quiet" }, "No sentence picks this out. It needs a name or a label.");
    popover.replaceChildren(...(parts.length ? parts : [nothing]));
    popover.togglePopover(true);
    anchor.classList.add("chosen");
    this.#place(popover);
    popover.querySelector("input, select, button")?.focus();
  }

  #place(popover) {
    const [box, width, height] = [this.#box, popover.offsetWidth, popover.offsetHeight];
    const top = box.bottom + GAP + height < innerHeight ? box.bottom + GAP : box.top - GAP - height;
    popover.style.top = `${Math.max(top, GAP)}px`;
    popover.style.left = `${Math.max(Math.min(box.left, innerWidth - width - GAP), GAP)}px`;
  }

  #choice(offer) {
    const choose = (fields) => {
      $("#offers").hidePopover();
      if (offer.asks === "Destination") this.#drag(offer);
      else this.perform(offer, fields);
    };
    if (offer.asks && offer.asks !== "Destination") return this.#form(offer, choose);
    const note = offer.note ? element("span", { className: "quiet" }, offer.note) : "";
    return element("button", { onclick: () => choose({}) }, offer.sentence, note && " ", note);
  }

  #form({ sentence, asks, choices }, choose) {
    const options = choices.map((value) => element("option", { value }, value));
    const placeholder = { Text: "Text, or ${NAME} for a secret", File: "A path from the feature file's folder" }[asks] ?? asks;
    const isChoice = asks === "Option" && choices.length;
    const field = isChoice ? element("select", {}, ...options) : element("input", { placeholder, required: true, autocomplete: "off" });
    field.ariaLabel = sentence;
    const form = element("form", {}, element("span", {}, sentence), field, element("button", {}, "Add"));
    const hides = element("input", { type: "checkbox", checked: asks === "Password" });
    if (asks === "Password") {
      field.type = "password";
      form.append(element("label", {}, hides, " Write ${PASSWORD} in the file, not the password"));
    } else if (asks === "File") {
      field.setAttribute("list", "attachments");
      form.append(element("datalist", { id: "attachments" }, ...options));
    }
    form.onsubmit = (event) => {
      event.preventDefault();
      choose({ words: field.value, is_secret: hides.checked });
    };
    return form;
  }
}

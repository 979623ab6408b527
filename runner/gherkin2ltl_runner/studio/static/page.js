// Calls to the studio's server, and small helpers for the page.

export const $ = (selector) => document.querySelector(selector);

// Children that are strings become text, never markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function say(target, text) {
  if (target.textContent !== text) target.textContent = text; // a screen reader announces every change
}

function showNotice(message, tone) {
  $("#notice span").textContent = message;
  Object.assign($("#notice"), { hidden: !message, className: `verdict banner ${tone}` });
}

// `notify` is for what went wrong, and `tell` for news. Either takes the place of the notice before.
export const notify = (message) => showNotice(sentence(message), "warning");
export const tell = (message) => showNotice(message, "news");

// The server could not be reached. The page says so in one place, until it can be again.
export class Disconnected extends Error {}

function showConnection(trouble) {
  say($("#connection"), trouble);
  $("#connection").hidden = !trouble;
}

export async function call(name, fields = {}) {
  let response, answer;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(fields) });
    answer = await response.text();
  } catch {
    showConnection("The connection to the studio is lost. Is it still running? Your draft is kept in this browser.");
    throw new Disconnected();
  }
  if (response.status === 403) {
    showConnection("The studio has been restarted. Open the new address that it printed: your draft will be there.");
    throw new Disconnected();
  }
  showConnection("");
  if (response.ok) return JSON.parse(answer);
  throw new Error(response.status === 400 ? JSON.parse(answer).error : `the studio failed: ${answer}`);
}

// Resolves to the value of the button that closed the dialog.
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Disconnected)) notify(event.reason.message);
  event.preventDefault();
});
$("#notice button").onclick = () => tell("");

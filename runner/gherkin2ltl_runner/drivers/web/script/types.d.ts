// The types that the script's modules share. The browser never sees this file.

/** Any element, with the properties that only some have. */
type El = HTMLElement &
  Partial<Pick<HTMLInputElement, "type" | "value" | "checked" | "readOnly" | "required" | "files" | "form" | "select">> &
  Partial<Pick<HTMLInputElement, "validity" | "validationMessage">> &
  Partial<Pick<HTMLSelectElement, "options">> & { control?: El | null; href?: unknown; open?: boolean };
type Style = CSSStyleDeclaration;
type Box = { left: number; top: number; right: number; bottom: number };
type Point = [x: number, y: number];
type Colour = [red: number, green: number, blue: number, alpha: number];
type CalendarDate = [year: number, month: number, day: number];
type Problem = { problem: string };

/** An element that scrolls, or the page. `room` is how far it can still go each way. */
interface Scroller {
  element: El;
  box: Box;
  room: Box;
  outer: Scroller | null;
  widget?: Widget;
}

/** What holds for everything inside an element. */
interface Context {
  element: El;
  style: Style;
  box: DOMRect;
  parent: Widget | null;
  owner?: Widget; // the control whose text this is
  place: string;
  column?: string;
  clip: Box;
  ownClip: Box; // of the element itself
  positionedClip: Box; // of what is absolutely positioned inside it
  scroller: Scroller | null;
  opacity: number;
  backdrop: Colour | null; // the plain colour behind its text, if there is one
  invisible?: boolean;
  concealed?: boolean;
  floats?: boolean;
  heading?: boolean;
  message?: boolean;
  live?: boolean;
  tooltip?: boolean;
  disabled?: boolean;
  inRow?: boolean;
  inRecord?: boolean; // in a row that is more than page layout
  hearsClicks?: boolean;
  hearsDoubleClicks?: boolean;
}

/** The fields of gui.screen.Widget, and under `draft` what only the reader needs. */
interface Widget {
  role: string;
  text: string;
  box: number[];
  handle: string;
  place: string;
  verbs: string[];
  parent?: number | null;
  glue?: string;
  cut_off?: number[][];
  label?: string;
  hint?: string;
  nearby?: string;
  section?: string;
  icon?: string;
  column?: string;
  ids?: string[];
  selectors?: string[];
  attributes?: string[][];
  value?: string | null;
  chosen?: string[];
  checked?: boolean | null;
  expanded?: boolean;
  enabled?: boolean;
  focused?: boolean;
  concealed?: boolean;
  covered?: boolean;
  message?: boolean;
  live?: boolean;
  tooltip?: boolean;
  more?: string[];
  scrolled?: number[];
  locator?: string;
  options?: string[];
  rules?: unknown[];
  invalid?: boolean;
  error?: string;
  help?: string;
  link?: string;
  submits?: boolean;
  is_inferred?: boolean;
  leaves_app?: boolean;
  draft: Draft;
}

interface Draft {
  element: El;
  parent: Widget | null;
  index: number;
  unseen?: string[]; // of a control that owns its text: the words in it that do not show
  block?: { role: string | null; firm: boolean }; // of a repeated block that became a row: what it was before
  dropped?: boolean;
}

/** What the outer page leaves to be seen of a frame, in the frame's own coordinates. */
interface View {
  clip: Box | null;
  covers: Box[];
  blocked: boolean;
}

interface Patience {
  horizon: number; // ms. What is due later than this after it was scheduled is not expected
  beforeAction: boolean; // the next action is about to be taken, on something that the last one did not bring
}

interface ReadRequest {
  selectors: string[];
  attributes: string[];
  locators: boolean;
  afterFrame: boolean;
  isLoading: boolean; // the driver knows of a request that is awaited
  patience: Patience;
  maxWidgets: number;
  maxElements: number; // with more, the script says only how many, so that the driver can allow it more time
  view: View | null;
  known: string; // the version of the widgets that the driver has already
}

interface Window {
  navigation?: EventTarget & { canGoBack: boolean };
}

/** An action, or the page's load. */
interface Cause {
  isLoad: boolean;
  isTyping: boolean;
  isReadOnly: boolean; // its writes are to be blocked
  at: number;
  hasShown: boolean; // its work has changed the page
  spent: Job["spent"]; // of its job that ran last, for work of unknown descent
}

/** One piece of a cause's work. */
interface Job {
  cause: Cause;
  at: number; // when it was started
  spent: Map<string, number>; // for each site among its ancestors: the ms that its repeats have taken
  loop: { renews: boolean }; // shared with its descendants
  isDirect: boolean; // no timer or request lies between it and its cause
}

type Standing = "own" | "lingering" | "background";

interface Timer {
  job: Job;
  delay: number;
  due: number;
  run: () => void;
  handle: number; // the browser's own id, which changes when time is skipped
}

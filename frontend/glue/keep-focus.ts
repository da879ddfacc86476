// A browser drops the focus to the body when its element is removed, moved, disabled or hidden, and a keyboard then
// starts again at the top of the page. This keeps the focus near where it was, for every control.

/** Marks an element that holds the focus in place of a control. `browser/focus.rs` knows it too. */
const HOLDER = "data-holds-focus";

interface Focus {
  element: HTMLElement;
  /** From the inside out, as they were when it took the focus. */
  ancestors: HTMLElement[];
  isOfKeyboard: boolean;
}

let latest: Focus | undefined;
/** What had the focus before it entered the notices, which have nothing left to hold it once they close. */
let beforeNotices: HTMLElement | undefined;
let wasMoved = false;

const isInSight = (element: HTMLElement): boolean => element.offsetWidth > 0 && element.offsetHeight > 0;
const isUsable = (element: HTMLElement): boolean => isInSight(element) && !element.matches(":disabled");

/** An element that takes no focus is made to, for as long as it has it. */
function holdIn(element: HTMLElement): void {
  if (!element.hasAttribute("tabindex") && element.tabIndex < 0) {
    element.tabIndex = -1;
    element.setAttribute(HOLDER, "");
  }
  element.focus({ preventScroll: true });
}

function rescue(): void {
  // The page may have given the focus a better place, and a frame must not take it from its host.
  const isLost = document.activeElement === document.body || document.activeElement?.matches(":disabled");
  if (!latest || !isLost || !document.hasFocus()) return;
  const { element, ancestors, isOfKeyboard } = latest;
  latest = undefined;
  if (isUsable(element)) {
    // Unless it was moved, it has let go on purpose.
    if (wasMoved) element.focus({ preventScroll: true });
  } else if (isOfKeyboard && beforeNotices && isUsable(beforeNotices)) {
    holdIn(beforeNotices);
  } else {
    // The group takes it and not a neighbour, which a second Enter would press.
    const group = ancestors.find(isInSight) ?? document.querySelector("main");
    if (group) holdIn(group);
  }
}

addEventListener("focusin", (event) => {
  const element = event.target;
  if (!(element instanceof HTMLElement)) return;
  if (!element.closest(".notices")) beforeNotices = undefined;
  else beforeNotices ??= latest?.element;
  const around = event.composedPath().filter((target) => target instanceof HTMLElement);
  const ancestors = around.slice(1).filter((ancestor) => !ancestor.contains(document.body));
  latest = { element, ancestors, isOfKeyboard: element.matches(":focus-visible") };
  wasMoved = false;
});

addEventListener("focusout", ({ target }) => {
  // A holder stays one while another window has the focus.
  if (target instanceof HTMLElement && target.hasAttribute(HOLDER) && target !== document.activeElement) {
    target.removeAttribute(HOLDER);
    target.removeAttribute("tabindex");
  }
  setTimeout(rescue);
});

// Not every browser tells an element that it has lost the focus in these ways.
new MutationObserver((changes) => {
  const element = latest?.element;
  if (!element) return;
  const wasRemoved = changes.some(({ removedNodes }) => [...removedNodes].some((node) => node.contains(element)));
  wasMoved ||= wasRemoved;
  if (wasRemoved || element.matches(":disabled")) rescue();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["disabled"] });

export {};

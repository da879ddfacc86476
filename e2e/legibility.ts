// What must hold on every screen, checked inside the page.

import type { Page } from "@playwright/test";

export interface Demands {
  /** The step changed the IR, so the IR pane must show a change. */
  hasChange: boolean;
  /** It is one rewrite, which the source and the graph must show too. */
  isRewrite: boolean;
}

/** Each fault is a sentence. */
export function faultsOnScreen(page: Page, demands: Demands): Promise<string[]> {
  return page.evaluate(({ hasChange, isRewrite }) => {
    const SMALLEST_TYPE = 9;
    const faults: string[] = [];
    const all = (selector: string, root: ParentNode = document): Element[] =>
      [...root.querySelectorAll(selector)].filter((it) => it.checkVisibility({ visibilityProperty: true }));
    const name = (it: Element): string => (it.getAttribute("aria-label") ?? it.textContent).slice(0, 60);

    /** The part of an element that no scrolling hides. */
    const seen = (element: Element): DOMRect => {
      let { left, top, right, bottom } = element.getBoundingClientRect();
      for (let around = element.parentElement; around; around = around.parentElement) {
        if (getComputedStyle(around).overflow === "visible") continue;
        const clip = around.getBoundingClientRect();
        [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
        [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
      }
      return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
    };
    const isInView = (element: Element): boolean => {
      const [part, whole] = [seen(element), element.getBoundingClientRect()];
      return part.height >= Math.min(whole.height, 20) - 1 && part.width >= Math.min(whole.width, 100) - 1;
    };
    const expectInView = (pane: string, selector: string, mustExist: boolean): void => {
      for (const region of all(`.pane[aria-label="${pane}"]`)) {
        const marked = all(selector, region);
        if ((mustExist || marked.length > 0) && !marked.some(isInView)) faults.push(`${pane} shows no change`);
      }
    };

    // A step of an analysis changes no line, and marks the one that it visits.
    if (hasChange) expectInView("IR", all(".facts-bar").length > 0 ? ".line:is(.added, .removed, .touched, .current)" : ".line:is(.added, .removed, .touched)", true);
    if (isRewrite) {
      expectInView("Source", ".source-rewritten", true);
      expectInView("Use-def graph", ".graph-node:is(.new, .erased, .changed) .target", false);
      expectInView("Loops", ".line.current", false);
    }

    // The graph is a map: it pans, and its minimap says so.
    for (const it of all("html, .pane, .pane-body, .pane-body > :not(.graph-room), .listing, .cm-scroller, .printed, .buffers-room, .iteration-details, .lanes-room, .dependence-list")) {
      if (it.scrollWidth > it.clientWidth + 1) faults.push(`${it.className || it.tagName} is cut off sideways`);
    }
    for (const line of all(".side > .line")) {
      if (line.scrollWidth > line.clientWidth + 8) faults.push(`the line ${name(line)} is cut off`);
    }
    for (const sentence of all(".sentence")) {
      if (sentence.scrollHeight > sentence.clientHeight + 3) faults.push("the sentence is cut off");
    }

    for (const text of all("svg.graph text") as SVGTextElement[]) {
      const svg = text.ownerSVGElement;
      const scale = svg ? svg.getBoundingClientRect().width / svg.viewBox.baseVal.width : 0;
      const size = parseFloat(getComputedStyle(text).fontSize) * scale;
      if (size < SMALLEST_TYPE) faults.push(`the graph has text of ${size.toFixed(1)} px`);
    }

    // A link in running text has a box that spans its lines.
    const controls = all("button, select, input, a[href]:not(.markdown a, .lesson-facts a), .minimap").map((it) => ({ it, box: seen(it) }));
    for (const [index, a] of controls.entries()) {
      for (const b of controls.slice(index + 1)) {
        const across = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left);
        const down = Math.min(a.box.bottom, b.box.bottom) - Math.max(a.box.top, b.box.top);
        if (across > 1 && down > 1) faults.push(`${name(a.it)} overlaps ${name(b.it)}`);
      }
    }
    return [...new Set(faults)];
  }, demands);
}

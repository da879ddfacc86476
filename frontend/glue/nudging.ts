// Stepping a size of the script up or down, by the arrows beside it or by keyboard.

import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType, keymap } from "@codemirror/view";
import type { Range } from "./decorations";
import { findScript, showsScript } from "./script";

const MOST = 2 ** 20;

const sizesOnShow = (state: EditorState) => (showsScript(state) ? findScript(state).sizes : []);

/** It never goes down to 0, which would change the number of loops. False if no size is at the offset. */
function nudge(view: EditorView, offset: number, direction: 1 | -1, doubles: boolean): boolean {
  const size = sizesOnShow(view.state).find(({ from, to }) => from <= offset && offset <= to);
  if (!size) return false;
  const old = Number(view.state.sliceDoc(size.from, size.to));
  const value = doubles ? Math.floor(old * 2 ** direction) : old + direction;
  if (value < 1 || value > Math.max(old, MOST)) return true;
  const insert = String(value);
  // First by itself, so that Undo returns here.
  view.dispatch({ selection: { anchor: size.to } });
  view.dispatch({
    changes: { ...size, insert },
    selection: { anchor: size.from + insert.length },
    effects: EditorView.announce.of(insert),
    userEvent: "nudge",
  });
  return true;
}

class Stepper extends WidgetType {
  toDOM(view: EditorView): HTMLElement {
    const stepper = document.createElement("span");
    stepper.className = "stepper-arrows";
    // The keys do the same, and a screen reader is to read the line as it is written.
    stepper.ariaHidden = "true";
    for (const direction of [1, -1] as const) {
      const arrow = stepper.appendChild(document.createElement("span"));
      arrow.title = direction > 0 ? "One more (Alt+↑). With Shift, double" : "One fewer (Alt+↓). With Shift, half";
      arrow.onmousedown = (event) => {
        event.preventDefault();
        if (event.button !== 0) return;
        nudge(view, view.posAtDOM(stepper), direction, event.shiftKey);
        // So that Ctrl+Z undoes it. On a phone, that would bring up the keyboard.
        if (!matchMedia("(pointer: coarse)").matches) view.focus();
      };
    }
    return stepper;
  }
}

const stepper = Decoration.widget({ widget: new Stepper(), side: 1 });
// A line must not break between a size and its arrows. A mark holds those only if it ends after them.
const together = Decoration.mark({ class: "unbroken" });

function place(state: EditorState): DecorationSet {
  const decorate = ({ from, to }: Range) => [together.range(from, Math.min(to + 1, state.doc.length)), stepper.range(to)];
  return Decoration.set(sizesOnShow(state).flatMap(decorate));
}

const steppers = ViewPlugin.define(
  (view) => ({
    widgets: place(view.state),
    update({ docChanged, state, startState }: ViewUpdate) {
      if (docChanged || showsScript(state) !== showsScript(startState)) this.widgets = place(state);
    },
  }),
  { provide: (plugin) => EditorView.outerDecorations.of((view) => view.plugin(plugin)?.widgets ?? Decoration.none) },
);

const binding = (key: string, direction: 1 | -1) => {
  const atCaret = (doubles: boolean) => (view: EditorView) => nudge(view, view.state.selection.main.head, direction, doubles);
  return { key, run: atCaret(false), shift: atCaret(true) };
};

export const nudging: Extension = [steppers, Prec.high(keymap.of([binding("Alt-ArrowUp", 1), binding("Alt-ArrowDown", -1)]))];

// Long lines wrap, and their further rows hang below their own indentation.

import { type Extension, countColumn } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { partOnShow, showsScript } from "./script";

const HANG = 3;

function hangs({ state, viewport }: EditorView): DecorationSet {
  const part = partOnShow(state);
  const lines = [];
  for (let at = Math.max(viewport.from, part.from); at <= Math.min(viewport.to, part.to); ) {
    const { from, to, text } = state.doc.lineAt(at);
    const style = `--hang: ${String(countColumn(/^\s*/.exec(text)?.[0] ?? "", state.tabSize) + HANG)}ch`;
    lines.push(Decoration.line({ attributes: { style } }).range(from));
    at = to + 1;
  }
  return Decoration.set(lines);
}

const hanging = ViewPlugin.define(
  (view) => ({
    lines: hangs(view),
    update({ docChanged, viewportChanged, state, startState }: ViewUpdate) {
      if (docChanged || viewportChanged || showsScript(state) !== showsScript(startState)) this.lines = hangs(view);
    },
  }),
  { decorations: ({ lines }) => lines },
);

// A browser would break an arrow after its hyphen.
const arrows = new MatchDecorator({ regexp: /->/g, decoration: Decoration.mark({ class: "unbroken" }) });

const wholeArrows = ViewPlugin.define(
  (view) => ({
    marks: arrows.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = arrows.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export const wrapping: Extension = [EditorView.lineWrapping, hanging, wholeArrows];

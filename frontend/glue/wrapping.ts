// Long lines wrap, and their further rows hang below their own indentation.

import { type Extension, countColumn } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const HANG = 3;

function hangs({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const lines = viewportLineBlocks.map(({ from }) => {
    const indentation = /^\s*/.exec(state.doc.lineAt(from).text)?.[0] ?? "";
    const style = `--hang: ${String(countColumn(indentation, state.tabSize) + HANG)}ch`;
    return Decoration.line({ attributes: { style } }).range(from);
  });
  return Decoration.set(lines);
}

const hanging = ViewPlugin.define(
  (view) => ({
    lines: hangs(view),
    update({ docChanged, viewportChanged }: ViewUpdate) {
      if (docChanged || viewportChanged) this.lines = hangs(view);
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

// Long lines wrap, and their further rows hang below their own indentation.

import { type Extension, countColumn } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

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

export const wrapping: Extension = [EditorView.lineWrapping, hanging];

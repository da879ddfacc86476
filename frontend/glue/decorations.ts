// What the editor draws over the text: syntax colours, and the source of the selection, of a rewrite and of a copy's reason.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { partOnShow, showsScript } from "./script";

export interface Range {
  from: number;
  to: number;
}

export type Token = [from: number, to: number, kind: string];

/** Ranges come from the worker, which may be a keystroke behind. */
export function clamp({ from, to }: Range, state: EditorState): Range {
  return { from: Math.min(from, state.doc.length), to: Math.min(to, state.doc.length) };
}

/** Colours only the lines on show. Where a token may span lines, it reads from the start to know what they are in. */
export function highlighting(tokenize: (text: string, isScript: boolean) => Token[], hasLongTokens: boolean): Extension {
  const colour = ({ state, viewport }: EditorView) => {
    const part = partOnShow(state);
    const start = hasLongTokens ? 0 : Math.max(viewport.from, part.from);
    const marks = tokenize(state.sliceDoc(start, hasLongTokens ? part.to : Math.min(viewport.to, part.to)), showsScript(state))
      .filter(([from, to]) => from < to && start + to > viewport.from && start + from < viewport.to)
      .map(([from, to, kind]) => Decoration.mark({ class: `tok-${kind}` }).range(start + from, start + to));
    return Decoration.set(marks, true);
  };
  const plugin = (view: EditorView) => ({
    marks: colour(view),
    update({ docChanged, viewportChanged, state, startState }: ViewUpdate) {
      if (docChanged || viewportChanged || showsScript(state) !== showsScript(startState)) this.marks = colour(view);
    },
  });
  return ViewPlugin.define(plugin, { decorations: ({ marks }) => marks });
}

/** The source of the selection, nearest first. */
export const setRelatives = StateEffect.define<Range[]>();

export const relatives = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    for (const effect of transaction.effects) {
      if (effect.is(setRelatives)) return markRelatives(effect.value, transaction.state);
    }
    return transaction.docChanged ? Decoration.none : decorations;
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

function markRelatives(ranges: Range[], state: EditorState): DecorationSet {
  const marks = ranges.flatMap(({ from, to }, index) => {
    if (from >= to) return [];
    if (index > 0) return [Decoration.mark({ class: "source-related" }).range(from, to)];
    return [
      Decoration.line({ class: "selected" }).range(state.doc.lineAt(from).from),
      Decoration.mark({ class: "source-selected" }).range(from, to),
    ];
  });
  return Decoration.set(marks, true);
}

/** The source of the change on show. */
export const setRewritten = StateEffect.define<Range | null>();

export const rewritten = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    for (const effect of transaction.effects) {
      if (!effect.is(setRewritten)) continue;
      const range = effect.value;
      if (!range || range.from >= range.to) return Decoration.none;
      return Decoration.set(Decoration.mark({ class: "source-rewritten" }).range(range.from, range.to));
    }
    return transaction.docChanged ? Decoration.none : decorations;
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

/** The ops that are the reason for a copy, each with the class of its part in that. */
export type Part = [range: Range, part: string];
export const setParts = StateEffect.define<Part[]>();

export const parts = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    for (const effect of transaction.effects) {
      if (!effect.is(setParts)) continue;
      const lineOf = (offset: number) => transaction.state.doc.lineAt(offset).from;
      const lines = effect.value.map(([{ from }, part]) => Decoration.line({ class: `source-part ${part}` }).range(lineOf(from)));
      return Decoration.set(lines, true);
    }
    return transaction.docChanged ? Decoration.none : decorations;
  },
  provide: (field) => EditorView.decorations.from(field),
});

// A file with a transform script is one document, of which the editor shows one part: the program or the script.
// So offsets, line numbers and the undo history are those of the whole file. The part on show is the one with the caret.

import { EditorState, type Extension, Facet, StateEffect, StateField, type Transaction, type TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Range } from "./decorations";

/** What Rust finds in a text. */
export interface Script {
  start: number | null;
  sizes: Range[];
  /** The text has both a function and a script. */
  isWholeFile: boolean;
}

type Finder = (text: string) => Script;

const finder = Facet.define<Finder>();

export function findScript(state: EditorState, text = state.doc.toString()): Script {
  return state.facet(finder)[0]?.(text) ?? { start: null, sizes: [], isWholeFile: false };
}

const splitAnew = StateEffect.define();

/** It holds still while one part is edited, so that a half-typed line never changes sides. 0 if there is one part. */
const split = StateField.define<number>({
  create: (state) => findScript(state).start ?? 0,
  update(start, transaction) {
    const isAskedFor = transaction.effects.some((effect) => effect.is(splitAnew));
    if (!transaction.docChanged && !isAskedFor) return start;
    const isTyped = !isAskedFor && !transaction.isUserEvent("undo") && !transaction.isUserEvent("redo");
    if (start > 0 && isTyped && staysOnShow(transaction)) return transaction.changes.mapPos(start, -1);
    return findScript(transaction.startState, transaction.newDoc.toString()).start ?? 0;
  },
});

export const scriptStart = (state: EditorState): number => state.field(split, false) ?? 0;

export const showsScript = (state: EditorState): boolean => scriptStart(state) > 0 && state.selection.main.head >= scriptStart(state);

/** The line break between the parts belongs to neither. */
export function partOnShow(state: EditorState): Range {
  const start = scriptStart(state);
  return start === 0 || showsScript(state) ? { from: start, to: state.doc.length } : { from: 0, to: start - 1 };
}

export function isOnShow(state: EditorState, offset: number): boolean {
  const { from, to } = partOnShow(state);
  return from <= offset && offset <= to;
}

/** Selects, in whichever part that is. */
export const selectInAnyPart = (head: number, anchor = head): TransactionSpec => ({
  selection: { anchor, head },
  effects: splitAnew.of(null),
  filter: false,
});

function staysOnShow({ changes, startState }: Transaction): boolean {
  let stays = true;
  changes.iterChangedRanges((from, to) => {
    stays &&= isOnShow(startState, from) && isOnShow(startState, to);
  });
  return stays;
}

/** A whole file that takes the place of all that is on show replaces the other part too. Otherwise that would be there twice. */
function pasteWholeFile({ changes, startState: state }: Transaction): TransactionSpec | undefined {
  const { from, to } = partOnShow(state);
  let spec: TransactionSpec | undefined;
  changes.iterChanges((start, end, _from, _to, inserted) => {
    if (inserted.lines === 1 || (state.sliceDoc(from, start) + state.sliceDoc(end, to)).trim() !== "") return;
    const script = findScript(state, inserted.toString());
    if (!script.isWholeFile) return;
    const anchor = script.start && !showsScript(state) ? script.start - 1 : inserted.length;
    const whole = { from: 0, to: state.doc.length, insert: inserted };
    spec = { changes: whole, selection: { anchor }, userEvent: "input.paste", scrollIntoView: true };
  });
  return spec;
}

/** Neither an edit nor the selection reaches what is hidden. */
const confinement = EditorState.transactionFilter.of((transaction) => {
  if (!staysOnShow(transaction)) return [];
  const { changes, startState, newSelection } = transaction;
  const { from, to } = partOnShow(startState);
  const confined = (offset: number) => Math.max(from, Math.min(offset, changes.mapPos(to, 1)));
  const { anchor, head } = newSelection.main;
  const isInside = confined(anchor) === anchor && confined(head) === head;
  const selection = { anchor: confined(anchor), head: confined(head) };
  return pasteWholeFile(transaction) ?? (isInside ? transaction : [transaction, { selection, sequential: true }]);
});

/** Left to replace several lines, the browser would also take apart the element that stands for the hidden part. */
const insertion = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (scriptStart(state) === 0 || inputType !== "insertText" || !data) return false;
    if (state.selection.main.empty && !data.includes("\n")) return false;
    view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

const hidden = Decoration.replace({ block: true });

const hiding = EditorView.decorations.compute([split, "selection", "doc"], (state) => {
  const start = scriptStart(state);
  if (start === 0) return Decoration.none;
  return Decoration.set(showsScript(state) ? hidden.range(0, start - 1) : hidden.range(start, state.doc.length));
});

export const scriptApart = (find: Finder): Extension => [finder.of(find), split, confinement, insertion, hiding];

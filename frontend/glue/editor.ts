// CodeMirror, as `frontend/src/browser/editor.rs` sees it. All knowledge of the languages stays in Rust.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, drawSelection, keymap, lineNumbers, tooltips, type ViewUpdate } from "@codemirror/view";
import type { Part, Range, Token } from "./decorations";
import { clamp, highlighting, parts, relatives, rewritten, setParts, setRelatives, setRewritten } from "./decorations";
import { braceIndent } from "./indent";
import { type Completions, type Explanation, completion, hover } from "./names";
import { wrapping } from "./wrapping";

interface Settings {
  label: string;
  lineComment: string;
  /** A token may span lines. */
  hasLongTokens: boolean;
  isReadOnly: boolean;
}

class SourceEditor {
  private readonly view: EditorView;
  private answerHover?: (explanation: Explanation | null) => void;

  constructor(
    parent: Element,
    private readonly onEdit: (text: string) => void,
    private readonly onPick: (from: number, to: number) => void,
    private readonly onHover: (offset: number) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Starts afresh, with no undo history. `settings` is JSON, as is what `tokenize` and `complete` return. */
  open(
    text: string,
    settings: string,
    tokenize: (text: string) => string,
    complete: (text: string, caret: number, isAskedFor: boolean) => string,
  ): void {
    const { label, lineComment, hasLongTokens, isReadOnly } = JSON.parse(settings) as Settings;
    const extensions: Extension = [
      EditorState.readOnly.of(isReadOnly),
      lineNumbers(),
      history(),
      drawSelection(),
      bracketMatching(),
      braceIndent,
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      highlighting((source) => JSON.parse(tokenize(source)) as Token[], hasLongTokens),
      relatives,
      rewritten,
      parts,
      wrapping,
      // CodeMirror allows for a presentation's enlargement only if its tooltips are not fixed to the window.
      tooltips({ position: this.view.dom.closest(".presenting") ? "absolute" : "fixed" }),
      completion((...question) => JSON.parse(complete(...question)) as Completions),
      hover((offset) => this.explain(offset)),
      EditorState.languageData.of(() => [{ commentTokens: { line: lineComment } }]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        this.report(update);
      }),
      EditorView.domEventHandlers({
        // A click where the caret already is changes nothing in the editor, but still selects.
        click: () => {
          this.pick();
        },
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  showProblems(json: string): void {
    const { state } = this.view;
    const problems = (JSON.parse(json) as Diagnostic[]).map((problem) => ({ ...problem, ...clamp(problem, state) }));
    this.view.dispatch(setDiagnostics(state, problems));
  }

  showRelatives(json: string, scrolls: boolean): void {
    const ranges = (JSON.parse(json) as Range[]).map((range) => clamp(range, this.view.state));
    const nearest = ranges[0];
    const scroll = nearest && scrolls && !this.view.hasFocus ? [EditorView.scrollIntoView(nearest.from, { yMargin: 40 })] : [];
    this.view.dispatch({ effects: [setRelatives.of(ranges), ...scroll] });
  }

  showRewritten(json: string, scrolls: boolean): void {
    const given = JSON.parse(json) as Range | null;
    const range = given && clamp(given, this.view.state);
    const scroll = range && scrolls ? [EditorView.scrollIntoView(range.from, { yMargin: 40 })] : [];
    this.view.dispatch({ effects: [setRewritten.of(range), ...scroll] });
  }

  showParts(json: string): void {
    const given = (JSON.parse(json) as Part[]).map(([range, part]): Part => [clamp(range, this.view.state), part]);
    const write = given.find(([, part]) => part === "writes")?.[0];
    const scroll = write && !this.view.hasFocus ? [EditorView.scrollIntoView(write.from, { y: "center" })] : [];
    this.view.dispatch({ effects: [setParts.of(given), ...scroll] });
  }

  showExplanation(json: string): void {
    this.answerHover?.(JSON.parse(json) as Explanation | null);
  }

  replace(text: string): void {
    const { doc } = this.view.state;
    if (doc.toString() === text) return;
    this.view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    // So that Ctrl+Z undoes it.
    this.view.focus();
  }

  reveal(start: number, end: number): void {
    const { from, to } = clamp({ from: start, to: end }, this.view.state);
    this.view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true });
    this.view.focus();
  }

  scrollTo(offset: number): void {
    const { from } = clamp({ from: offset, to: offset }, this.view.state);
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start" }) });
  }

  destroy(): void {
    this.view.destroy();
  }

  private report(update: ViewUpdate): void {
    if (update.docChanged) {
      this.onEdit(update.state.doc.toString());
    } else if (update.transactions.some((transaction) => transaction.isUserEvent("select"))) {
      this.pick();
    }
  }

  private explain(offset: number): Promise<Explanation | null> {
    this.answerHover?.(null);
    return new Promise((resolve) => {
      this.answerHover = resolve;
      this.onHover(offset);
    });
  }

  private pick(): void {
    const { from, to } = this.view.state.selection.main;
    this.onPick(from, to);
  }
}

Object.assign(globalThis, { SourceEditor });

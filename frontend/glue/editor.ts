// CodeMirror, as `frontend/src/browser/editor.rs` sees it. All knowledge of the languages stays in Rust.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorSelection, EditorState, type Extension } from "@codemirror/state";
import { EditorView, drawSelection, keymap, lineNumbers, tooltips, type ViewUpdate } from "@codemirror/view";
import type { Part, Range, Token } from "./decorations";
import { clamp, highlighting, parts, relatives, rewritten, setParts, setRelatives, setRewritten } from "./decorations";
import { braceIndent } from "./indent";
import { type Completions, type Explanation, completion, hover } from "./names";
import { nudging } from "./nudging";
import { type Script, findScript, isOnShow, scriptApart, scriptStart, selectInAnyPart, showsScript } from "./script";
import { wrapping } from "./wrapping";

interface Settings {
  label: string;
  lineComment: string;
  /** A token may span lines. */
  hasLongTokens: boolean;
  isReadOnly: boolean;
}

type Placement = Parameters<typeof EditorView.scrollIntoView>[1];

class SourceEditor {
  private readonly view: EditorView;
  private answerHover?: (explanation: Explanation | null) => void;
  /** Where the caret was in the program, and how far into the script. */
  private carets: { program?: number; script?: number } = {};
  /** What the page last scrolled to. It stays in view as the pane changes size, until the learner takes over. */
  private followed?: { from: number; to: number; placement: Placement };
  private readonly resizes = new ResizeObserver(() => {
    const { followed } = this;
    if (followed && isOnShow(this.view.state, followed.from)) this.bringIntoView(followed.from, followed.placement, followed.to);
  });

  constructor(
    parent: Element,
    private readonly onEdit: (text: string) => void,
    private readonly onPick: (from: number, to: number) => void,
    private readonly onHover: (offset: number) => void,
    private readonly onSplit: (scriptStart: number, showsScript: boolean) => void,
  ) {
    this.view = new EditorView({ parent });
    this.resizes.observe(this.view.scrollDOM);
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      this.view.dom.addEventListener(type, () => (this.followed = undefined), { passive: true });
    }
  }

  /** Starts afresh, with no undo history. `settings` is JSON, as is what the functions return. */
  open(
    text: string,
    settings: string,
    tokenize: (text: string, isScript: boolean) => string,
    complete?: (text: string, caret: number, isAskedFor: boolean) => string,
    find?: (text: string) => string,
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
      highlighting((...source) => JSON.parse(tokenize(...source)) as Token[], hasLongTokens),
      find ? [scriptApart((source) => JSON.parse(find(source)) as Script), nudging] : [],
      relatives,
      rewritten,
      parts,
      wrapping,
      // CodeMirror allows for a presentation's enlargement only if its tooltips are not fixed to the window.
      tooltips({ position: this.view.dom.closest(".presenting") ? "absolute" : "fixed" }),
      complete ? completion((...question) => JSON.parse(complete(...question)) as Completions) : [],
      complete ? hover((offset) => this.explain(offset)) : [],
      EditorState.languageData.of((state) => [{ commentTokens: { line: showsScript(state) ? "//" : lineComment } }]),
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
    this.carets = {};
    this.followed = undefined;
    this.onSplit(scriptStart(this.view.state), false);
  }

  /** Shows the script, or else the program. */
  showScript(isShown: boolean): void {
    const { state } = this.view;
    if (isShown === showsScript(state)) return;
    const { start, sizes } = findScript(state);
    const { program = 0, script } = this.carets;
    const inScript = Math.min(script === undefined ? (sizes[0]?.to ?? start ?? 0) : (start ?? 0) + script, state.doc.length);
    const caret = isShown ? inScript : Math.min(program, start ? start - 1 : state.doc.length);
    this.view.dispatch(selectInAnyPart(caret));
    this.bringIntoView(caret, { y: "center" });
  }

  showProblems(json: string): void {
    const { state } = this.view;
    const problems = (JSON.parse(json) as Diagnostic[]).map((problem) => ({ ...problem, ...clamp(problem, state) }));
    this.view.dispatch(setDiagnostics(state, problems));
  }

  showRelatives(json: string, scrolls: boolean): void {
    const ranges = (JSON.parse(json) as Range[]).map((range) => clamp(range, this.view.state));
    const nearest = ranges[0];
    this.view.dispatch({ effects: setRelatives.of(ranges) });
    if (nearest && scrolls && !this.view.hasFocus) this.bringIntoView(nearest.from, { yMargin: 40 });
  }

  showRewritten(json: string, scrolls: boolean): void {
    const given = JSON.parse(json) as Range | null;
    const range = given && clamp(given, this.view.state);
    this.view.dispatch({ effects: setRewritten.of(range) });
    if (range && scrolls) this.bringIntoView(range.from, { yMargin: 24 }, range.to);
  }

  showParts(json: string): void {
    const given = (JSON.parse(json) as Part[]).map(([range, part]): Part => [clamp(range, this.view.state), part]);
    const write = given.find(([, part]) => part === "writes")?.[0];
    this.view.dispatch({ effects: setParts.of(given) });
    if (write && !this.view.hasFocus) this.bringIntoView(write.from, { y: "center" });
  }

  showExplanation(json: string): void {
    this.answerHover?.(JSON.parse(json) as Explanation | null);
  }

  replace(text: string): void {
    const old = this.view.state.doc.toString();
    if (old === text) return;
    // Only what differs, so that the change is in view, in whichever part it is.
    const shorter = Math.min(old.length, text.length);
    let [from, kept] = [0, 0];
    while (from < shorter && old[from] === text[from]) from++;
    while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    this.view.dispatch(selectInAnyPart(from));
    const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
    this.view.dispatch({ changes, filter: false, scrollIntoView: true });
    // So that Ctrl+Z undoes it.
    this.view.focus();
  }

  selection(): string {
    const { from, to } = this.view.state.selection.main;
    return JSON.stringify({ from, to });
  }

  reveal(start: number, end: number): void {
    const { from, to } = clamp({ from: start, to: end }, this.view.state);
    this.view.dispatch({ ...selectInAnyPart(from, to), scrollIntoView: true });
    this.view.focus();
  }

  scrollTo(offset: number): void {
    const { from } = clamp({ from: offset, to: offset }, this.view.state);
    this.bringIntoView(from, { y: "start" });
  }

  destroy(): void {
    this.resizes.disconnect();
    this.view.destroy();
  }

  /** It never turns to the other part under someone who types. */
  private bringIntoView(offset: number, placement: Placement, to = offset): void {
    if (!isOnShow(this.view.state, offset)) {
      if (this.view.hasFocus) return;
      this.view.dispatch(selectInAnyPart(offset));
    }
    this.followed = { from: offset, to, placement };
    // Of a range that does not fit, the head wins.
    this.view.dispatch({ effects: EditorView.scrollIntoView(EditorSelection.range(to, offset), placement) });
  }

  private report(update: ViewUpdate): void {
    const { state, startState } = update;
    const start = scriptStart(state);
    const caret = state.selection.main.head;
    if (showsScript(state)) this.carets.script = caret - start;
    else this.carets.program = caret;
    if (start !== scriptStart(startState) || showsScript(state) !== showsScript(startState)) this.onSplit(start, showsScript(state));
    if (update.docChanged) {
      this.followed = undefined;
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

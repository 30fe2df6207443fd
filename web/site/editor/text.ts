// The box that a preset is typed in.

import { rustLanguage } from "@codemirror/lang-rust";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { setSetting } from "./ron";

export class PresetText {
  private readonly view: EditorView;
  private readonly extensions;
  /** Each file that has been open, so that undo still works when it is open again. */
  private readonly states = new Map<string, EditorState>();
  private key = "";
  private isOpening = false;

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    this.extensions = [
      basicSetup,
      // RON's tokens are Rust's.
      rustLanguage,
      syntaxHighlighting(classHighlighter),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": "The preset" }),
      EditorView.updateListener.of((update) => update.docChanged && !this.isOpening && onEdit(update.state.doc.toString())),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  /** Shows the file that `key` stands for. If that had other text, undo brings it back. */
  open(key: string, text: string): void {
    this.isOpening = true;
    if (key !== this.key) {
      this.states.set(this.key, this.view.state);
      this.view.setState(this.states.get(key) ?? EditorState.create({ doc: text, extensions: this.extensions }));
      this.key = key;
    }
    const { state } = this.view;
    if (!state.doc.eq(state.toText(text))) this.view.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
    this.isOpening = false;
  }

  set(setting: string, value: string): void {
    this.view.dispatch({ changes: setSetting(this.view.state.doc.toString(), setting, value) });
  }

  /** Marks the line of a mistake, or with no `message` clears the mark. */
  mark(message: string | undefined, line = 1): void {
    const { state } = this.view;
    const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
    this.view.dispatch(setDiagnostics(state, message ? [{ from, to, severity: "error", message }] : []));
  }
}

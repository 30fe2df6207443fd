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

  /** Shows `text`. If it replaces what the same file had, undo brings that back. */
  open(text: string, isSameFile: boolean): void {
    this.isOpening = true;
    if (isSameFile) this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    else this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.isOpening = false;
  }

  set(setting: string, value: string): void {
    this.view.dispatch({ changes: setSetting(this.view.state.doc.toString(), setting, value) });
  }

  /** Marks the line of a mistake, or with no `message` clears the mark. */
  mark(line: number, message: string | undefined): void {
    const { state } = this.view;
    const { from, to } = state.doc.line(Math.min(Math.max(line, 1), state.doc.lines));
    this.view.dispatch(setDiagnostics(state, message ? [{ from, to, severity: "error", message }] : []));
  }
}

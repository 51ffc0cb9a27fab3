import type { Binding, Editor } from "../model/editor.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Part } from "../ui/controls.ts";

/** A titled group of rows, drawn again whenever anything that it reads changes. With no rows, it is left out. */
export interface Section {
  title: string;
  /** A switch beside the title. The rows show only while it is on. */
  isOn?(editor: Editor, workspace: Workspace): Binding<boolean>;
  /** Starts folded away. */
  isFolded?: boolean;
  rows(editor: Editor, workspace: Workspace): Part[];
}

// Undo, Redo and Save by the keyboard, which must not pass over what is being typed.

import { saveScene } from "../keep/save.ts";
import type { Workspace } from "../model/workspace.ts";

/** A box that has been typed in since its value was last taken, and what it held before. */
let typing: { box: HTMLInputElement; before: string } | undefined;

/** False if the box refuses what was typed, which it then says. */
function finishTyping(): boolean {
  const control = document.activeElement;
  if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) return true;
  // The RAW form's boxes, and the address, are no part of the scene.
  if (control.form) return true;
  if (!control.reportValidity()) return false;
  control.blur();
  control.focus();
  return true;
}

export function watchShortcuts(workspace: Workspace): void {
  addEventListener("beforeinput", ({ target }) => {
    if (target instanceof HTMLInputElement && typing?.box !== target) typing = { box: target, before: target.value };
  });
  const endTyping = ({ target }: Event): void => {
    if (target !== document.activeElement || typing?.box.validity.valid) typing = undefined;
  };
  addEventListener("change", endTyping);
  addEventListener("focusout", endTyping);
  addEventListener("keydown", (event) => {
    // Windows reports AltGr, which types letters, as Ctrl and Alt.
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    // In other scripts, shortcuts go by the key's place.
    const letter = (/^\P{ASCII}$/u.test(event.key) ? event.code.replace("Key", "") : event.key).toLowerCase();
    if (!["z", "y", "s"].includes(letter)) return;
    const isRedo = letter === "y" || event.shiftKey;
    const isTyped = typing && (typing.box.value !== typing.before || typing.box.validity.badInput);
    if (letter !== "s" && typing?.box === event.target && (isTyped || isRedo)) return;
    event.preventDefault();
    const editor = workspace.loads.value > 0 ? undefined : workspace.editor.value;
    if (!editor) return;
    if (letter === "s") return void (finishTyping() && saveScene(editor));
    typing = undefined;
    if (isRedo) editor.redo();
    else editor.undo();
  });
}

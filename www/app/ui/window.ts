// What the whole window listens for: dropped files, Escape, a new address, and leaving.
import { withCopies } from "../model/files/copies.ts";
import { offer } from "../model/files/offer.ts";
import { problem, report } from "../model/notices.ts";
import type { Workspace } from "../model/workspace.ts";
import { droppedFiles } from "./files.ts";
import { closeOffer } from "./offer.ts";

export function acceptDrops(workspace: Workspace, veil: HTMLElement): void {
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  const showDropTarget = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = false;
  };
  addEventListener("dragenter", showDropTarget);
  addEventListener("dragover", showDropTarget);
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = true;
    droppedFiles(event.dataTransfer as DataTransfer).then(
      (files) => withCopies(files, (copies) => workspace.openFiles(copies)),
      (error) => report(error, "The files could not be read"),
    );
  });
}

export function watchWindow(workspace: Workspace): void {
  addEventListener("hashchange", () => workspace.openAddress());
  addEventListener("beforeunload", (event) => workspace.editor.value?.isUnsaved && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      // In a box or a menu, Escape is about that.
      const isTaken =
        (event.target as Element).matches?.(".box input, textarea, select") || document.querySelector(":popover-open");
      if (!problem.value && !offer.value && !isTaken) workspace.measurement.value?.turn(false);
      closeOffer();
      problem.value = undefined;
    }
  });
}

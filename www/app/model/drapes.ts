// Adding a drape.
import type { Scene } from "fellscape";
import { nameOf, type Sources, stemOf } from "./names.ts";

/** Enough to read the land through it. */
const NEW_OPACITY = 0.8;

export function withNewDrape(scene: Scene, src: Sources): Scene {
  const stem = stemOf(nameOf(src));
  // JavaScript puts keys that are whole numbers first, and a new drape goes on top.
  let id = /^\d+$/.test(stem) ? `drape-${stem}` : stem;
  for (let copy = 2; Object.hasOwn(scene.drapes ?? {}, id); copy++) id = `${stem}-${copy}`;
  const words = stem.replace(/[_-]+/g, " ");
  const legend = words.charAt(0).toUpperCase() + words.slice(1);
  return { ...scene, drapes: { ...scene.drapes, [id]: { src, opacity: NEW_OPACITY, legend } } };
}

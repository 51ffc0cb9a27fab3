import { createViewer, type ViewerOptions } from "fellscape";

const query = new URLSearchParams(location.search);
const progress = document.querySelector("progress") as HTMLProgressElement;
try {
  const backend = (query.get("backend") ?? "auto") as ViewerOptions["backend"];
  const viewer = await createViewer(document.querySelector("main") as HTMLElement, { backend });
  viewer.addEventListener("progress", ({ detail }) => {
    progress.value = detail.fraction;
  });
  await viewer.load(query.get("src") ?? "sample/scene.json");
} catch (error) {
  document.querySelector("p")?.append((error as Error).message);
}
progress.hidden = true;

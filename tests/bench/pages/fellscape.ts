import { createViewer } from "fellscape";
import { start } from "./driver.ts";

start(async (container) => {
  globalThis.benchViewer = await createViewer(container, benchSetup.viewer);
  await benchViewer.load(benchSetup.scene);
  return {
    draw(camera) {
      benchViewer.setCamera(camera);
      return benchViewer.renderFrame();
    },
    rest: () => benchViewer.settled(),
    counts: () => benchViewer.stats,
    async picture(camera, size) {
      benchViewer.setCamera(camera);
      const reader = new FileReader();
      reader.readAsDataURL(await benchViewer.screenshot(size));
      await new Promise((resolve) => reader.addEventListener("loadend", resolve));
      return String(reader.result);
    },
  };
});

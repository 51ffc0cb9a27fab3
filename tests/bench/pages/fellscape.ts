import { createViewer } from "fellscape";
import { start } from "./driver.ts";

start(async (container) => {
  globalThis.viewer = await createViewer(container, setup.viewer);
  await viewer.load(setup.scene);
  return {
    draw(camera) {
      viewer.setCamera(camera);
      return viewer.renderFrame();
    },
    rest: () => viewer.settled(),
    counts: () => viewer.stats,
    async picture(camera, size) {
      viewer.setCamera(camera);
      const reader = new FileReader();
      reader.readAsDataURL(await viewer.screenshot(size));
      await new Promise((resolve) => reader.addEventListener("loadend", resolve));
      return String(reader.result);
    },
  };
});

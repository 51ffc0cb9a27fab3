// The test adds valley.tsx, which is the example of docs/embedding.md.
import "fellscape/react";
import type { Scene, ViewerEvents } from "fellscape";
import type { LandscapeViewerElement } from "fellscape/react";
import { type ReactElement, StrictMode, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import Valley from "./valley";

const heights = Float32Array.from({ length: 33 * 33 }, (_, at) => at % 33);
const camera = { position: [16, 60, 16], target: [16, 0, 16], fov: 20 } as const;
const PLAIN = { view: "albedo", macroVariation: 0 } as const satisfies Partial<Scene>;

function Painter(): ReactElement {
  const element = useRef<LandscapeViewerElement>(null);
  const [color, setColor] = useState("#c86432");
  const [tops, setTops] = useState<number[]>([]);
  const [fov, setFov] = useState<number>();
  const onLoad = ({ detail }: ViewerEvents["load"]): void => setTops((earlier) => [...earlier, detail.maxHeight]);
  return (
    <>
      <landscape-viewer
        ref={element}
        scene={{
          ...PLAIN,
          terrain: { src: { data: heights, columns: 33, rows: 33 }, size: [32, 32] },
          layers: [{ color }],
          camera,
        }}
        style={{ width: 64, height: 64 }}
        quality="low"
        exaggeration={0.5}
        sun-shadows="false"
        autoRotate={false}
        onload={onLoad}
        oncamerachange={({ detail }) => setFov(detail.fov)}
      />
      <output>
        top {tops.join()}, fov {fov}
      </output>
      <button type="button" onClick={() => element.current?.viewer?.setCamera({ ...camera, fov: 15 })}>
        Zoom
      </button>
      <button type="button" onClick={() => setColor("#3264c8")}>
        Paint
      </button>
    </>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(
  <StrictMode>{location.hash === "#valley" ? <Valley /> : <Painter />}</StrictMode>,
);

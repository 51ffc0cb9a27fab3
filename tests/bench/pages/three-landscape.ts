import { Environment, useDetectGPU } from "@react-three/drei";
import { createRoot, extend, type RootState, useLoader, useThree } from "@react-three/fiber";
import { createElement as h, type ReactElement, Suspense, useEffect } from "react";
import * as THREE from "three";
import { MartiniGeometry, TerrainMaterial } from "three-landscape";
import { memGenerateTextureArray } from "three-landscape/dist/util/generateTextureArray.js";
import { DEPTH_RANGE, FOG, FOV, LAYERS, photographUrl, SAMPLES, sceneUrl, TO_SUN, TOP_M } from "../scene/layout.ts";
import { type Driver, finish, start } from "./driver.ts";

/** In 1/256 of a grey level. */
const MARTINI_ERROR = 300;
const FAR_MAP_SIZE = 512;
const FAR_M = 100;

const load = (urls: string[]): THREE.Texture[] => useLoader(THREE.TextureLoader, urls).flat();
const MAPS = [String(benchSetup.scene.terrain.src), ...["normal.png", "splat0.png", "splat1.png"].map(sceneUrl)];
const LAYER_MAPS = LAYERS.flatMap((layer) =>
  (["albedo", "normal"] as const).map((kind) =>
    benchSetup.hasPhotographs ? photographUrl(layer, kind) : sceneUrl(`${layer.name}-${kind}.jpg`),
  ),
);

function Ground({ onReady }: { onReady(state: RootState): void }): ReactElement {
  const textures = load([...MAPS, ...LAYER_MAPS]);
  const [displacementMap, normalMap, ...splats] = textures.slice(0, MAPS.length);
  const layerMaps = textures.slice(MAPS.length);
  const state = useThree();
  useEffect(() => {
    // Fiber has marked them as sRGB by now.
    for (const texture of textures.slice(0, MAPS.length)) texture.encoding = THREE.LinearEncoding;
    onReady(state);
  });
  const surfaces = LAYERS.map(({ tileSize }, index) => ({
    diffuse: layerMaps[2 * index],
    normal: layerMaps[2 * index + 1],
    normalStrength: 1,
    repeat: SAMPLES / tileSize,
    saturation: 0.5,
    aperiodic: true,
    triplanar: false,
  }));
  // Left to itself the material reads its normals as sRGB, which tilts them all. It reuses this array instead.
  memGenerateTextureArray(
    surfaces.map(({ normal }) => normal),
    THREE.LinearEncoding,
  );
  const centre = (SAMPLES - 1) / 2;
  return h(
    "mesh",
    { position: [centre, 0, centre], rotation: [-Math.PI / 2, 0, 0], frustumCulled: false },
    benchSetup.isFastest
      ? h(MartiniGeometry, { displacementMap, error: MARTINI_ERROR, mobileError: MARTINI_ERROR })
      : h("planeGeometry", { args: [SAMPLES, SAMPLES, SAMPLES, SAMPLES] }),
    h(TerrainMaterial, {
      splats,
      surfaces,
      surfaceSamples: 4,
      normalMap,
      displacementMap,
      displacementScale: TOP_M,
      meshSize: SAMPLES,
      roughness: 0.9,
      metalness: 0,
      anisotropy: 1,
      distanceOptimized: benchSetup.isFastest,
      far: FAR_M,
      distanceTextureScale: FAR_MAP_SIZE / state.gl.capabilities.maxTextureSize,
    }),
  );
}

/** `MartiniGeometry` would otherwise ask a CDN for this list. The answer is shared. */
function WithLocalGpuList({ children }: { children?: ReactElement }): ReactElement | undefined {
  useDetectGPU({ benchmarksURL: "/gpus" });
  return children;
}

start(async (container) => {
  extend(THREE);
  useLoader.preload(THREE.TextureLoader, [...MAPS, ...LAYER_MAPS]);
  const canvas = container.appendChild(document.createElement("canvas"));
  const root = createRoot(canvas).configure({
    frameloop: "never",
    dpr: 1,
    size: { ...benchSetup.size, top: 0, left: 0 },
    gl: { antialias: false },
    camera: { fov: FOV, near: DEPTH_RANGE[0], far: DEPTH_RANGE[1] },
  });
  const { gl, scene, camera } = await new Promise<RootState>((onReady) => {
    const ground = h(Ground, { onReady });
    root.render(
      h(
        Suspense,
        null,
        h("fog", { attach: "fog", args: [FOG.color, FOG.near, FOG.far] }),
        h("directionalLight", { position: TO_SUN, intensity: 1.5 }),
        h(Environment, { files: sceneUrl("sky.hdr"), background: true }),
        benchSetup.isFastest ? h(WithLocalGpuList, null, ground) : ground,
      ),
    );
  });

  const draw: Driver["draw"] = ({ position, target }) => {
    camera.position.set(...position);
    camera.lookAt(...target);
    gl.render(scene, camera);
    finish(gl.getContext());
  };
  if (benchSetup.scene.camera) draw(benchSetup.scene.camera);
  return {
    draw,
    counts: () => ({ triangles: gl.info.render.triangles, drawCalls: gl.info.render.calls }),
    picture(view, { width, height }) {
      gl.setSize(width, height, false);
      draw(view);
      const url = canvas.toDataURL();
      gl.setSize(benchSetup.size.width, benchSetup.size.height, false);
      return url;
    },
  };
});

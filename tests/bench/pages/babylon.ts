import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { BackgroundMaterial } from "@babylonjs/core/Materials/Background/backgroundMaterial.js";
import { HDRCubeTexture } from "@babylonjs/core/Materials/Textures/hdrCubeTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGroundFromHeightMap } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { TerrainMaterial } from "@babylonjs/materials/terrain/terrainMaterial.js";
import type { Vec3 } from "../../../www/lib/index.ts";
import { DEPTH_RANGE, FOG, FOV, LAYERS, SAMPLES, sceneUrl, TO_SUN, TOP_M } from "../scene/layout.ts";
import { type Driver, finish, start } from "./driver.ts";

/** Babylon is left-handed, with north at +z. */
const mirrored = ([x, y, z]: Vec3): Vector3 => new Vector3(x, y, -z);

function addGround(scene: Scene): void {
  const size = SAMPLES - 1;
  const shape = { width: size, height: size, subdivisions: size, maxHeight: TOP_M };
  const ground = CreateGroundFromHeightMap("ground", String(benchSetup.scene.terrain.src), shape, scene);
  ground.position = mirrored([size / 2, 0, size / 2]);
  const texture = (name: string, repeats: number): Texture =>
    Object.assign(new Texture(sceneUrl(name), scene), {
      uScale: repeats,
      vScale: repeats,
      anisotropicFilteringLevel: 1,
    });
  const material = new TerrainMaterial("ground", scene);
  material.mixTexture = texture("mix.png", 1);
  material.specularColor = Color3.Black();
  for (const [slot, { name, tileSize }] of [
    [1, LAYERS[0]] as const,
    [2, LAYERS[1]] as const,
    [3, LAYERS[5]] as const,
  ]) {
    material[`diffuseTexture${slot}`] = texture(`${name}-albedo.jpg`, size / tileSize);
    material[`bumpTexture${slot}`] = texture(`${name}-normal.jpg`, size / tileSize);
  }
  ground.material = material;
}

/** `TerrainMaterial` takes no light from a panorama, so it is only shown, and a hemisphere stands in for its light. */
function addSky(scene: Scene): void {
  const material = new BackgroundMaterial("sky", scene);
  material.reflectionTexture = new HDRCubeTexture(sceneUrl("sky.hdr"), scene, 256, true, false);
  material.reflectionTexture.coordinatesMode = Texture.SKYBOX_MODE;
  material.reflectionTexture.anisotropicFilteringLevel = 1;
  material.backFaceCulling = false;
  Object.assign(CreateBox("sky", { size: DEPTH_RANGE[1] }, scene), {
    material,
    infiniteDistance: true,
    applyFog: false,
  });
  new HemisphericLight("sky", Vector3.Up(), scene).intensity = 0.5;
  new DirectionalLight("sun", mirrored(TO_SUN).negate(), scene).intensity = 0.9;
  Object.assign(scene, { fogMode: Scene.FOGMODE_LINEAR, fogStart: FOG.near, fogEnd: FOG.far });
  scene.fogColor = Color3.FromHexString(FOG.color);
}

start(async (container) => {
  const canvas = container.appendChild(Object.assign(document.createElement("canvas"), benchSetup.size));
  const engine = new Engine(canvas, false);
  const scene = new Scene(engine);
  const camera = new TargetCamera("camera", Vector3.Zero(), scene);
  Object.assign(camera, { fov: (FOV * Math.PI) / 180, minZ: DEPTH_RANGE[0], maxZ: DEPTH_RANGE[1] });
  addGround(scene);
  addSky(scene);
  await scene.whenReadyAsync();

  const draw: Driver["draw"] = ({ position, target }) => {
    camera.position = mirrored(position);
    camera.setTarget(mirrored(target));
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    finish(canvas.getContext("webgl2") as WebGL2RenderingContext);
  };
  if (benchSetup.scene.camera) draw(benchSetup.scene.camera);
  return {
    draw,
    counts: () => ({ triangles: scene.getActiveIndices() / 3, drawCalls: scene.getActiveMeshes().length }),
    picture(view, { width, height }) {
      engine.setSize(width, height);
      draw(view);
      const url = canvas.toDataURL();
      engine.setSize(benchSetup.size.width, benchSetup.size.height);
      return url;
    },
  };
});

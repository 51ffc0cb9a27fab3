// Blades of grass. They are a few pixels each, so they are lit at the vertices.

#import frame
#import lighting/output
#import lighting/shadow_map
#import objects/fills
#import vegetation/instance
#import vegetation/plant

const GUST_BEND = 1.6;
const FLUTTER_BEND = 0.22;
const FLUTTER_CYCLES = 384.0;
// A blade's half width, as a share of its height. Distant blades widen, up to the maximum, to stay visible.
const HALF_WIDTH = 0.014;
const MAX_HALF_WIDTH = 0.12;
const MIN_HALF_WIDTH_PX = 0.45;
const TRANSLUCENCY = 0.45;
// On average a blade is as bright as the ground that it replaces.
const ROOT_BRIGHTNESS = 0.3;
const TIP_BRIGHTNESS = 1.75;
const FAR_BRIGHTNESS = 1.08;
// Added to the tips of a quarter of the blades.
const STRAW_TINT = vec3f(1.1, 0.5, 0.7);
// At this distance, differences within a tuft are halved.
const HALF_CONTRAST_M = 60.0;
// This share of a flowering tuft's blades are flowers. A flower is this wide, as a share of the tuft's height.
const FLOWER_SHARE = 0.3;
const FLOWER_WIDTH = 0.06;
const BUTTERCUP_COLOR = vec3f(0.62, 0.45, 0.02);
const DAISY_COLOR = vec3f(0.62, 0.62, 0.55);
const CRANESBILL_COLOR = vec3f(0.22, 0.09, 0.36);
// Matches the ground's faint specular reflection.
const SHEEN = 0.012;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
    // Under a tree or a model.
    @location(1) shaded: vec3f,
    @location(2) position: vec3f,
}

// `tuft` in undergrowth.rs says what the vertex's fields hold here.
fn blade(in: PlantVertex, plant: Plant) -> Varyings {
    let up = in.first_uv.x;
    let random = fract(in.first_uv.y + 7.0 * plant.random);
    let rotation = rotation_of(plant);
    let root = plant.foot + along_ground(plant, (rotation * in.first_position).xz * plant.parameter);
    let flutter = FLUTTER_BEND * (0.3 + plant.gust) * oscillation(FLUTTER_CYCLES, random);
    let push = frame.wind * (plant.gust * plant.gust * GUST_BEND + flutter);
    let bend = vec3f(push.x, -0.4 * dot(push, push), push.y) * (in.first_normal.y * up);
    let offset = rotation * in.first_normal + bend;

    // A blade always faces the eye.
    let distance = length(root);
    let across = normalize(vec3f(-root.z, 0.0, root.x + 1e-4));
    let half_width = max(HALF_WIDTH * plant.size, min(MIN_HALF_WIDTH_PX * distance * frame.pixel_rad, MAX_HALF_WIDTH * plant.size));
    var position = root + offset * plant.size + across * (in.first_position.y * half_width);
    let is_flower = plant.mesh_share > 0.0 && random < FLOWER_SHARE;
    if is_flower {
        let head = vec3f(push.x * 0.3, 0.7 + 1.5 * random, push.y * 0.3);
        position = root + (head + FLOWER_WIDTH * (across * (0.55 * in.first_position.y) + vec3f(0.0, 0.5 - 0.75 * up, 0.0))) * plant.size;
    }

    let normal = normalize(plant.ground_normal + vec3f(offset.x, 0.0, offset.z) * 0.7);
    let backlit = max(dot(root, frame.to_sun) / distance, 0.0);
    let sunlight = max(dot(normal, frame.to_sun), 0.0) + TRANSLUCENCY * up * backlit * backlit;
    // A blade that a gust has bent over is paler.
    let brightness = mix(ROOT_BRIGHTNESS, TIP_BRIGHTNESS, up) * (0.8 + 0.4 * random) + 0.5 * up * length(push);
    let straw = vec3f(1.0) + STRAW_TINT * up * smoothstep(0.75, 1.0, fract(random * 5.0));
    let contrast = 1.0 / (1.0 + distance / HALF_CONTRAST_M);
    let petals = select(select(BUTTERCUP_COLOR, DAISY_COLOR, plant.mesh_share > 0.5), CRANESBILL_COLOR, plant.mesh_share > 0.75);
    let albedo = select((plant.color + SHEEN) * mix(vec3f(FAR_BRIGHTNESS), brightness * straw, contrast), petals, is_flower);
    let ambient = albedo * skylight(plant, normal);
    let color = output_color(ambient + albedo * frame.sun_color * (sunlight * plant.sun), plant.haze, distance);
    var shaded = color;
    if TREE_SHADOWS || MODEL_SHADOWS {
        shaded = output_color(ambient, plant.haze, distance);
    }
    return Varyings(frame.clip_from_world * vec4f(position, 1.0), color, shaded, position);
}

@vertex
fn vertex(in: PlantVertex) -> Varyings {
    let placement = placement_in(slot_of(in));
    if is_empty(placement) {
        return Varyings(CULLED, vec3f(0.0), vec3f(0.0), vec3f(0.0));
    }
    return blade(in, plant_in(slot_of(in), placement));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return with_fill(vec4f(mix(in.shaded, in.color, object_shade(in.position, 0.0)), 1.0), in.position);
}

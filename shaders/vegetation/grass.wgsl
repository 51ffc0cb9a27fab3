// Blades of grass. They are a few pixels each, so they are lit at the vertices.

#import frame
#import lighting/output
#import vegetation/instance
#import vegetation/plant

const GUST_BEND = 1.6;
const FLUTTER_BEND = 0.22;
const FLUTTER_CYCLES = 384.0;
// A blade's half width, as a share of its height. Distant blades widen, up to the maximum, to stay visible.
const HALF_WIDTH = 0.02;
const MAX_HALF_WIDTH = 0.12;
const MIN_HALF_WIDTH_PX = 0.45;
const TRANSLUCENCY = 0.45;
// On average a blade is as bright as the ground that it replaces.
const ROOT_BRIGHTNESS = 0.55;
const TIP_BRIGHTNESS = 1.6;
const FAR_BRIGHTNESS = 1.08;
// Added to the tips of a quarter of the blades.
const STRAW_TINT = vec3f(0.7, 0.3, 0.35);
// At this distance, differences within a tuft are halved.
const HALF_CONTRAST_M = 30.0;
// Matches the ground's faint specular reflection.
const SHEEN = 0.012;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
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
    let position = root + offset * plant.size + across * (in.first_position.y * half_width);

    let normal = normalize(plant.ground_normal + vec3f(offset.x, 0.0, offset.z) * 0.7);
    let backlit = max(dot(root, frame.to_sun) / distance, 0.0);
    let sunlight = max(dot(normal, frame.to_sun), 0.0) + TRANSLUCENCY * up * backlit * backlit;
    // A blade that a gust has bent over is paler.
    let brightness = mix(ROOT_BRIGHTNESS, TIP_BRIGHTNESS, up) * (0.8 + 0.4 * random) + 0.5 * up * length(push);
    let straw = vec3f(1.0) + STRAW_TINT * up * smoothstep(0.75, 1.0, fract(random * 5.0));
    let contrast = 1.0 / (1.0 + distance / HALF_CONTRAST_M);
    let albedo = (plant.color + SHEEN) * mix(vec3f(FAR_BRIGHTNESS), brightness * straw, contrast);
    let radiance = albedo * (skylight(plant, normal) + frame.sun_color * (sunlight * plant.sun));
    return Varyings(frame.clip_from_world * vec4f(position, 1.0), output_color(radiance, plant.haze, distance));
}

@vertex
fn vertex(in: PlantVertex) -> Varyings {
    let placement = placement_of(in);
    if is_empty(placement) {
        return Varyings(CULLED, vec3f(0.0));
    }
    return blade(in, plant_of(in, placement));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}

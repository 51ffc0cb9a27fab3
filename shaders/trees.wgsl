// Trees: meshes near, impostors beyond, and each one's silhouette laid on the ground as its shadow.

const MESH = 0;
const IMPOSTOR = 1;
const SHADOW = 2;

const FIRST_IMPOSTOR = 3.0;
const IMPOSTOR_SPAN = 1.1;
// A leaf takes skylight on its back too.
const LEAF_SIDES = 1.8;
const BARK_COLOR = vec3f(0.125, 0.1, 0.075);

struct Varyings {
    @builtin(position) clip: vec4f,
    // The texture position, its layer, and the nearness.
    @location(0) uv: vec4f,
    // The leaves' colour, and how open to the light they are.
    @location(1) color: vec4f,
    // With the distance. Both lights have come through the haze.
    @location(2) skylight: vec4f,
    @location(3) sunlight: vec3f,
    @location(4) glow: vec3f,
    // The cosine to the sun. An impostor has it for normals that face its right, and that face the eye and up.
    @location(5) facing: vec3f,
}

fn lit(plant: Plant, position: vec3f, uv: vec3f, openness: f32, normal: vec3f, facing: vec3f) -> Varyings {
    return Varyings(
        frame.clip_from_world * vec4f(position, 1.0),
        vec4f(uv, plant.nearness),
        vec4f(plant.color, openness),
        vec4f((skylight(plant, normal) + frame.bounce * f32(FORM != SHADOW)) * plant.haze.transmittance, length(position)),
        frame.sun_color * plant.sun * plant.haze.transmittance,
        plant.haze.glow,
        facing,
    );
}

// Some trees are slender and some are broad.
fn girth(plant: Plant) -> f32 {
    return 0.95 + 0.35 * fract(plant.random * 11.0);
}

fn mesh(in: PlantInput, plant: Plant) -> Varyings {
    let corner = select(in.first_position, in.second_position, plant.is_second);
    let shape = select(in.first_normal, in.second_normal, plant.is_second);
    let spin = spin_of(plant);
    var offset = spin * corner.xyz * vec3f(girth(plant), 1.0, girth(plant));
    let sway = corner.y * corner.y * (0.05 * plant.gust + 0.015 * flutter(64.0, plant.random));
    let rustle = 0.05 * length(corner.xz) * plant.gust * flutter(200.0, dot(corner.xyz, vec3f(5.0))) * f32(shape.w < 1.5);
    offset += vec3f(frame.wind.x * sway, length(frame.wind) * rustle, frame.wind.y * sway) * plant.nearness;
    let normal = spin * shape.xyz;
    let uv = vec3f(select(in.first_uv, in.second_uv, plant.is_second), shape.w);
    return lit(plant, plant.foot + offset * plant.size, uv, corner.w, normal, vec3f(0.0, 0.0, dot(normal, frame.to_sun)));
}

// The impostor that was drawn from nearest to this direction. Each tree changes over at an angle of its own.
fn view_from(direction: vec3f, plant: Plant) -> f32 {
    let view = asin(saturate(direction.y)) / (0.5 * PI) * (IMPOSTOR_VIEWS - 1.0) + 0.2 + 0.6 * plant.random;
    return FIRST_IMPOSTOR + floor(view) + select(0.0, IMPOSTOR_VIEWS, plant.is_second);
}

// A corner of the card that faces `direction`, from the tree's foot.
fn card_corner(uv: vec2f, direction: vec3f, right: vec3f, plant: Plant) -> vec3f {
    let up = cross(direction, right);
    let at = (uv - 0.5) * IMPOSTOR_SPAN;
    return (right * (at.x * girth(plant)) - up * at.y + vec3f(0.0, 0.5, 0.0)) * plant.size;
}

fn impostor(in: PlantInput, plant: Plant) -> Varyings {
    let to_eye = -normalize(plant.foot + vec3f(0.0, 0.5 * plant.size, 0.0));
    let level = normalize(vec3f(to_eye.x, 0.0, to_eye.z + 1e-5));
    let direction = select(to_eye, level, to_eye.y < 0.0);
    let right = vec3f(level.z, 0.0, -level.x) * select(1.0, -1.0, fract(plant.random * 16.0) < 0.5);
    let mirrored = select(in.first_uv, vec2f(1.0 - in.first_uv.x, in.first_uv.y), fract(plant.random * 16.0) < 0.5);
    let position = plant.foot + card_corner(mirrored, direction, vec3f(level.z, 0.0, -level.x), plant);
    // From the side the crown faces the eye. From above, its far half faces away.
    let toward = level * mix(1.0, 5.0 * (in.first_uv.y - 0.5), direction.y * direction.y);
    let facing = vec3f(dot(right, frame.to_sun), dot(toward, frame.to_sun), 0.48 * frame.to_sun.y);
    let normal = normalize(level * (1.0 - direction.y) + vec3f(0.0, 0.7, 0.0));
    return lit(plant, position, vec3f(in.first_uv, view_from(direction, plant)), 1.0, normal, facing);
}

fn shadow(in: PlantInput, plant: Plant) -> Varyings {
    let level = normalize(vec3f(frame.to_sun.x, 0.0, frame.to_sun.z + 1e-5));
    let corner = card_corner(in.first_uv, frame.to_sun, vec3f(level.z, 0.0, -level.x), plant);
    // The ground is taken to be a plane, which it is not for long, so very long shadows are cut short.
    let incidence = dot(frame.to_sun, plant.ground_normal);
    let fallen = corner - frame.to_sun * (dot(corner, plant.ground_normal) / max(incidence, 0.35));
    let position = plant.foot + along_ground(plant, fallen.xz);
    var out = lit(plant, position, vec3f(in.first_uv, view_from(frame.to_sun, plant)), 1.0, plant.ground_normal, vec3f(0.0));
    // Nearer the eye, in the same place on screen, so that bumps and grass do not poke through it.
    out.clip.z *= 1.06;
    let sunless = out.skylight.rgb * 0.12 + out.glow;
    let kept = sunless / max(sunless + out.sunlight * (max(incidence, 0.0) * 0.12), vec3f(1e-6));
    let fog = saturate(out.skylight.w * frame.fog_scale + frame.fog_offset);
    // It multiplies encoded colours.
    out.color = vec4f(pow(kept, vec3f(0.62)), plant.spread * (1.0 - fog));
    return out;
}

@vertex
fn vertex(in: PlantInput) -> Varyings {
    var out: Varyings;
    out.clip = NOWHERE;
    let body = body_of(in);
    if (body.w & 0x7fffu) == 0u {
        return out;
    }
    let plant = plant_of(in, body);
    if FORM == MESH && plant.nearness > 0.0 {
        out = mesh(in, plant);
    } else if FORM == IMPOSTOR && plant.nearness < 1.0 {
        out = impostor(in, plant);
    } else if FORM == SHADOW && plant.sun > 0.0 {
        out = shadow(in, plant);
    }
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = textureSampleBias(foliage, foliage_filter, in.uv.xy, i32(in.uv.z + 0.5), select(-0.4, 0.7, FORM == SHADOW));
    if FORM == SHADOW {
        return vec4f(mix(vec3f(1.0), in.color.rgb, texel.a * in.color.a), 1.0);
    }
    let coverage = saturate((texel.a - 0.5) / max(fwidth(texel.a), 0.1) + 0.5);
    // A mesh and its impostor share the pixels between them.
    let is_mesh_pixel = 255.0 * dither(in.clip.xy) * 0.99 + 0.5 < in.uv.w;
    if coverage < select(0.5, 0.13, MULTISAMPLED) || is_mesh_pixel != (FORM == MESH) {
        discard;
    }
    let own = texel.rgb / max(texel.a, 0.01);
    var cosine = in.facing.z;
    if FORM == IMPOSTOR {
        let rightward = own.z * 2.0 - 1.0;
        cosine += rightward * in.facing.x + sqrt(max(0.7 - rightward * rightward, 0.0)) * in.facing.y;
    }
    // Leaves pass light on, so the shaded side is never black.
    let openness = own.x * in.color.a;
    let sunlight = in.sunlight * (saturate(0.75 * cosine + 0.25) * (0.2 + 1.5 * openness) + 0.12);
    let radiance = mix(in.color.rgb, BARK_COLOR, own.y) * (0.22 + 1.4 * openness) * (LEAF_SIDES * in.skylight.rgb + sunlight);
    return vec4f(display(radiance, Haze(vec3f(1.0), in.glow), in.skylight.w), coverage);
}

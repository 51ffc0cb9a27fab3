// The radiance that a material sends to the eye, under the sun and the sky.

#import frame
#import lib/brdf
#import lib/material
#import lighting/environment

// Reflects the environment map, and not just its irradiance.
override GLOSSY = false;

const DIELECTRIC_F0 = 0.03;

// `sun` is what `sun_visibility` gives.
fn shade(material: Material, to_eye: vec3f, sun: f32) -> vec3f {
    let normal = material.normal;
    let n_v = dot(normal, to_eye);
    let f0 = mix(vec3f(DIELECTRIC_F0), material.albedo, material.metalness);
    let reflectance = environment_reflectance(f0, material.roughness, n_v);
    let diffuse = material.albedo * (1.0 - material.metalness) * (1.0 - reflectance);

    let skylight = irradiance(normal);
    var reflected = skylight;
    if GLOSSY {
        let level = frame.environment_last_level + 2.0 * log2(max(material.roughness, 0.02));
        reflected = environment_at(normalize(mix(reflect(-to_eye, normal), normal, material.roughness * material.roughness)), level);
    }
    // The land that hides the sky bounces some light back, but the more it hides, the more it is in shade itself.
    let ambient = (diffuse * (skylight + frame.ground_bounce * (1.0 - material.occlusion)) + reflectance * reflected) * material.occlusion;

    let specular = specular_lobe(normal, to_eye, frame.to_sun, material.roughness) * reflectance;
    return ambient + (diffuse + specular) * frame.sun_color * (max(dot(normal, frame.to_sun), 0.0) * sun);
}

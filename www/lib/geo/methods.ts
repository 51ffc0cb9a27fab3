// From the names that EPSG, GDAL and ESRI give to projections and their parameters, to PROJ's.
// A name that is not listed is refused: to ignore it could move the map.
import { keyOf, type Parameters, type Projection, refuse } from "./definition.ts";

/** A table from each of several names, given between spaces, to their common meaning. */
const byAlias = <T>(entries: [aliases: string, meaning: T][]): Map<string, T> =>
  new Map(entries.flatMap(([aliases, meaning]) => aliases.split(/\s+/).map((alias) => [keyOf(alias), meaning])));

const PARAMETERS = byAlias([
  [
    `latitude_of_origin latitude_of_center latitude_of_natural_origin latitude_of_projection_centre central_parallel`,
    "lat_0",
  ],
  ["latitude_of_false_origin", "lat_false"],
  [
    `central_meridian longitude_of_center longitude_of_origin longitude_of_natural_origin longitude_of_false_origin
     longitude_of_projection_centre`,
    "lon_0",
  ],
  ["standard_parallel_1 latitude_of_1st_standard_parallel latitude_of_standard_parallel", "lat_1"],
  ["standard_parallel_2 latitude_of_2nd_standard_parallel", "lat_2"],
  ["pseudo_standard_parallel_1 latitude_of_pseudo_standard_parallel", "lat_pseudo"],
  ["azimuth azimuth_of_initial_line azimuth_at_projection_centre co-latitude_of_cone_axis", "alpha"],
  ["rectified_grid_angle angle_from_rectified_to_skew_grid xy_plane_rotation", "gamma"],
  [
    `scale_factor scale_factor_at_natural_origin scale_factor_on_initial_line scale_factor_at_projection_centre
     scale_factor_on_pseudo_standard_parallel ellipsoid_scaling_factor`,
    "k_0",
  ],
  ["false_easting easting_at_false_origin easting_at_projection_centre", "x_0"],
  ["false_northing northing_at_false_origin northing_at_projection_centre", "y_0"],
  ["height projection_plane_origin_height", "h_0"],
  ["x_scale", "x_scale"],
  ["y_scale", "y_scale"],
  ["auxiliary_sphere_type", "sphere_type"],
]);

const meaningOf = (parameter: string): string => PARAMETERS.get(keyOf(parameter)) ?? "";
export const isAngle = (parameter: string): boolean => /^(lat|lon|alpha|gamma)/.test(meaningOf(parameter));
export const isLength = (parameter: string): boolean => /^[xyh]_0/.test(meaningOf(parameter));

type Method = (parameters: Parameters) => Projection;

const as =
  (method: string, changes?: (parameters: Parameters) => Parameters): Method =>
  (parameters) => ({ method, parameters: { ...parameters, ...changes?.(parameters) } });

const trueAtParallel = ({ lat_1 }: Parameters): Parameters => ({ lat_ts: lat_1 });
const oblique = ({ lon_0 }: Parameters): Parameters => ({ lonc: lon_0 });
const onAuthalicSphere = (): Parameters => ({ R_A: 1 });

/** GDAL's WKT gives the latitude of true scale as the latitude of origin. */
const polar = as("stere", ({ lat_0 = 90, lat_1 = lat_0 }) => ({ lat_0: lat_1 < 0 ? -90 : 90, lat_ts: lat_1 }));

/** Old GDAL gave Mercator's latitude of true scale as the latitude of origin too. */
const mercator = as("merc", ({ lat_0 = 0, lat_1, k_0 = 1 }) => {
  if (lat_0 && !lat_1 && k_0 !== 1) refuse("Mercator with both a scale and a latitude of origin is not supported");
  return { lat_ts: lat_1 || lat_0 };
});

const METHODS = byAlias<Method>([
  [
    `Transverse_Mercator Gauss_Kruger Transverse_Mercator_3D Transverse_Mercator_Complex
     Transverse_Mercator_South_Orientated`,
    as("tmerc"),
  ],
  [
    `Lambert_Conformal_Conic Lambert_Conformal_Conic_1SP Lambert_Conformal_Conic_2SP Lambert_Conic_Conformal_1SP
     Lambert_Conic_Conformal_2SP Lambert_Conic_Conformal_2SP_Michigan`,
    as("lcc", ({ lat_0, lat_1 = lat_0 }) => ({ lat_1 })),
  ],
  ["Lambert_Conic_Conformal_1SP_variant_B", as("lcc", (p) => ({ lat_1: p.lat_0, lat_0: p.lat_false }))],
  ["Mercator Mercator_1SP Mercator_2SP Mercator_variant_A Mercator_variant_B", mercator],
  [
    "Popular_Visualisation_Pseudo_Mercator Mercator_Auxiliary_Sphere Mercator_1SP_Spherical",
    as("webmerc", ({ sphere_type, lat_1 }) =>
      sphere_type || lat_1 ? refuse("this variant of Mercator on an auxiliary sphere is not supported") : {},
    ),
  ],
  ["Albers Albers_Conic_Equal_Area Albers_Equal_Area", as("aea")],
  ["Azimuthal_Equidistant Modified_Azimuthal_Equidistant", as("aeqd")],
  ["Guam_Projection", as("aeqd", () => ({ guam: 1 }))],
  ["Bonne", as("bonne")],
  ["Cassini Cassini_Soldner", as("cass")],
  ["Hyperbolic_Cassini_Soldner", as("cass", () => ({ hyperbolic: 1 }))],
  ["Colombia_Urban IGAC_Plano_Cartesiano", as("col_urban")],
  ["Cylindrical_Equal_Area Lambert_Cylindrical_Equal_Area", as("cea", trueAtParallel)],
  ["Lambert_Cylindrical_Equal_Area_Spherical", as("cea", (p) => ({ ...trueAtParallel(p), ...onAuthalicSphere() }))],
  ["Behrmann", as("cea", () => ({ lat_ts: 30 }))],
  ["Eckert_VI", as("eck6")],
  ["Equal_Earth", as("eqearth")],
  ["Equidistant_Conic", as("eqdc")],
  ["Equirectangular Equidistant_Cylindrical Equidistant_Cylindrical_Spherical Plate_Carree", as("eqc", trueAtParallel)],
  ["Gnomonic", as("gnom")],
  [
    `Hotine_Oblique_Mercator Hotine_Oblique_Mercator_variant_A Hotine_Oblique_Mercator_Azimuth_Natural_Origin
     Rectified_Skew_Orthomorphic_Natural_Origin`,
    as("omerc", (p) => ({ ...oblique(p), no_uoff: 1 })),
  ],
  [
    `Oblique_Mercator Hotine_Oblique_Mercator_variant_B Hotine_Oblique_Mercator_Azimuth_Center
     Rectified_Skew_Orthomorphic_Center`,
    as("omerc", oblique),
  ],
  ["Swiss_Oblique_Cylindrical", as("somerc")],
  ["Krovak Krovak_North_Orientated", as("krovak")],
  ["Krovak_Modified Krovak_Modified_North_Orientated", as("mod_krovak")],
  ["Laborde_Oblique_Mercator", as("labrd", ({ alpha }) => ({ azi: alpha }))],
  ["Lambert_Azimuthal_Equal_Area", as("laea")],
  ["Lambert_Azimuthal_Equal_Area_Spherical", as("laea", onAuthalicSphere)],
  ["Miller_Cylindrical", as("mill", onAuthalicSphere)],
  ["Mollweide", as("moll")],
  ["New_Zealand_Map_Grid", as("nzmg")],
  ["Oblique_Stereographic Double_Stereographic", as("sterea")],
  ["Orthographic Local_Orthographic Local", as("ortho")],
  [
    `Polar_Stereographic Polar_Stereographic_variant_A Polar_Stereographic_variant_B Stereographic_North_Pole
     Stereographic_South_Pole`,
    polar,
  ],
  ["Polyconic American_Polyconic", as("poly")],
  ["Robinson", as("robin")],
  ["Sinusoidal", as("sinu")],
  ["Stereographic", as("stere")],
]);

/** `values` are in degrees and metres. */
export function projectionOfMethod(name: string, values: [parameter: string, value: number][]): Projection {
  const method = METHODS.get(keyOf(name)) ?? refuse(`the projection "${name}" is not supported`);
  const parameters: Parameters = {};
  for (const [parameter, value] of values) {
    parameters[meaningOf(parameter) || refuse(`the parameter "${parameter}" of "${name}" is not supported`)] = value;
  }
  return normalised(method({ lat_0: parameters.lat_false, ...parameters }));
}

const ORIGIN = { lat_0: 0, lon_0: 0 };
const SCALED = { ...ORIGIN, k_0: 1 };
const CONIC = { ...ORIGIN, lat_1: 0, lat_2: 0 };
const WORLD = { lon_0: 0 };
const KROVAK = { lat_0: 49.5, lon_0: 24.833333333333, k_0: 0.9999 };

/** The supported projections, each with the parameters that it uses and PROJ's defaults for them. */
const DEFAULTS = new Map<string, Parameters>(
  Object.entries({
    aea: CONIC,
    aeqd: { ...ORIGIN, guam: 0 },
    bonne: { lat_1: 0, lon_0: 0 },
    cass: { ...ORIGIN, hyperbolic: 0 },
    cea: { lat_ts: 0, lon_0: 0 },
    col_urban: { ...ORIGIN, h_0: 0 },
    eck6: WORLD,
    eqc: { ...ORIGIN, lat_ts: 0 },
    eqdc: CONIC,
    eqearth: WORLD,
    gnom: ORIGIN,
    krovak: KROVAK,
    labrd: { ...SCALED, azi: 0 },
    laea: ORIGIN,
    lcc: { ...CONIC, k_0: 1 },
    merc: { lat_ts: 0, lon_0: 0, k_0: 1 },
    mill: WORLD,
    mod_krovak: KROVAK,
    moll: WORLD,
    nzmg: { lat_0: -41, lon_0: 173 },
    omerc: { lat_0: 0, lonc: 0, alpha: 0, gamma: 0, k_0: 1, no_uoff: 0 },
    ortho: { ...SCALED, alpha: 0 },
    poly: ORIGIN,
    robin: WORLD,
    sinu: WORLD,
    somerc: SCALED,
    stere: { ...SCALED, lat_ts: 0 },
    sterea: SCALED,
    tmerc: SCALED,
    webmerc: WORLD,
  }),
);

const isNear = (a: number | undefined, b: number): boolean => Math.abs((a ?? b) - b) < 1e-4;

/** One form for each projection, with every parameter that it uses and no other, so that two can be compared. */
export function normalised({ method, parameters }: Projection): Projection {
  const p = { ...parameters };
  const defaults = DEFAULTS.get(method) ?? refuse(`the projection "${method}" is not supported`);
  if (method === "lcc" && p.lat_2 === undefined) Object.assign(p, { lat_2: p.lat_1, lat_0: p.lat_0 ?? p.lat_1 });
  if ("lat_2" in defaults && (p.lat_1 ?? 0) === -(p.lat_2 ?? 0)) {
    refuse(`the standard parallels of the projection "${method}" do not make a cone`);
  }
  if (method === "omerc") {
    p.gamma ??= p.alpha ?? refuse("oblique Mercator with no azimuth is not supported");
    if (p.alpha === undefined) refuse("oblique Mercator with no azimuth is not supported");
    // The general formulas are singular at this azimuth, which is that of Switzerland and Hungary.
    if (!p.no_uoff && isNear(p.alpha, 90) && isNear(p.gamma, 90)) {
      return normalised({ method: "somerc", parameters: { ...p, lon_0: p.lonc } });
    }
  }
  if (method === "stere") {
    const pole = Math.abs(p.lat_0 ?? 0) === 90 ? p.lat_0 : undefined;
    p.lat_ts = pole && Math.sign(pole) * Math.abs(p.lat_ts ?? pole);
    if (p.lat_ts !== pole && (p.k_0 ?? 1) !== 1) refuse("a polar projection with two scales is not supported");
  }
  if (method === "merc" && p.lat_ts) p.k_0 = 1;
  if (method === "cea" && (p.k_0 ?? 1) !== 1) refuse("cylindrical equal-area with a scale factor is not supported");
  if (method.endsWith("krovak") && !(isNear(p.lat_pseudo, 78.5) && isNear(p.alpha, 30.28814))) {
    refuse("this variant of the Krovak projection is not supported");
  }
  const used = Object.entries({ ...defaults, x_0: 0, y_0: 0, R_A: 0 }).map(([name, value]) => {
    const given = p[name] ?? value;
    return [name, Number.isFinite(given) ? given : refuse(`the projection's ${name} is not a number`)];
  });
  return { method, parameters: Object.fromEntries(used) };
}

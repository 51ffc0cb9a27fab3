// Reads and writes PROJ strings. Two parameters are our own, for what PROJ's cannot say: `+datum_name` and
// `+angular_unit` (in degrees).
import {
  type Datum,
  type Definition,
  type Ellipsoid,
  ellipsoidOfAxes,
  gisAxes,
  type Parameters,
  type Projection,
  refuse,
  WGS84,
  withUnit,
} from "./definition.ts";
import {
  datumOfCode,
  datumsNamed,
  definitionOfCode,
  ellipsoidOfCode,
  linearUnit,
  meridianOfCode,
  recognise,
} from "./epsg.ts";
import { normalised } from "./methods.ts";

type Options = Map<string, string>;

/** PROJ's names, each followed by EPSG's code. */
const codes = (text: string): Map<string, number> =>
  new Map([...text.matchAll(/(\S+)=(\d+)/g)].map(([, name = "", code]) => [name.toLowerCase(), Number(code)]));

const DATUMS = codes(`WGS84=6326 NAD83=6269 NAD27=6267 GGRS87=6121 potsdam=6314 carthage=6223 hermannskogel=6312
  ire65=6299 nzgd49=6272 OSGB36=6277`);
const ELLIPSOIDS = codes(`WGS84=7030 GRS80=7019 WGS72=7043 GRS67=7036 airy=7001 mod_airy=7002 aust_SA=7003 bessel=7004
  bess_nam=7046 clrk66=7008 clrk80=7012 clrk80ign=7011 evrst30=7015 evrst48=7018 evrst56=7044 evrst69=7056 evrstSS=7016
  helmert=7020 intl=7022 krass=7024 NWL9D=7025 WGS66=7025 plessis=7027 hough=7053 IAU76=7049 danish=7051 sphere=7052
  PZ90=7054 GSK2011=1025`);
const MERIDIANS = codes(`greenwich=8901 lisbon=8902 paris=8903 bogota=8904 madrid=8905 rome=8906 bern=8907 jakarta=8908
  ferro=8909 brussels=8910 stockholm=8911 athens=8912 oslo=8913 copenhagen=1026`);
const UNITS = codes(`m=9001 ft=9002 us-ft=9003 km=9036 cm=1033 mm=1025 yd=9096 mi=9093 us-mi=9035 kmi=9030 fath=9014
  ch=9097 us-ch=9033 link=9098 ind-ft=9081 ind-yd=9085`);

const NUMBERS = "lat_0 lat_1 lat_2 lat_ts lon_0 lonc alpha gamma azi k_0 x_0 y_0 h_0 zone".split(" ");
const FLAGS = "no_uoff guam hyperbolic R_A south".split(" ");
/** Those read by name below, and those that do not move a point across the map. Any other is refused. */
const OTHERS = `proj init datum datum_name ellps a b rf f R pm towgs84 nadgrids units to_meter angular_unit axis czech
  no_defs wktext type title over lon_wrap approx algo vunits vto_meter geoidgrids geoid_crs`.split(/\s+/);
const SYNONYMS = new Map(Object.entries({ k: "k_0", no_off: "no_uoff", etmerc: "tmerc" }));

/** A decimal number, a fraction, or an angle such as 7d26'22.5"E. */
function numberOf(name: string, text: string): number {
  const [, sign, degrees, minutes = 0, seconds = 0, side = ""] =
    /^(-?)([\d.]+)(?:d(?:([\d.]+)'?(?:([\d.]+)"?)?)?)?([NSEW]?)$/i.exec(text) ?? [];
  const [numerator, denominator = 1] = text.split("/");
  const value = degrees
    ? (sign || /[SW]/i.test(side) ? -1 : 1) * (Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600)
    : Number(numerator || Number.NaN) / Number(denominator);
  return Number.isFinite(value) ? value : refuse(`+${name}=${text} is not a number`);
}

function number(options: Options, name: string): number | undefined {
  const text = options.get(name);
  return text === undefined ? undefined : numberOf(name, text);
}

function named(options: Options, name: string, known: Map<string, number>): number | undefined {
  const text = options.get(name);
  return text === undefined ? undefined : (known.get(text.toLowerCase()) ?? refuse(`+${name}=${text} is not known`));
}

function ellipsoidOf(options: Options, fallback: Ellipsoid): Ellipsoid {
  const [radius, a, b, rf, f] = ["R", "a", "b", "rf", "f"].map((name) => number(options, name));
  if (radius !== undefined) return ellipsoidOfAxes(radius, radius);
  const base = ellipsoidOfCode(named(options, "ellps", ELLIPSOIDS) ?? 0) ?? fallback;
  const semiMajorM = a ?? base.semiMajorM;
  if (b !== undefined) return ellipsoidOfAxes(semiMajorM, b);
  const isSphere = a !== undefined && !options.has("ellps") && !options.has("datum");
  return { semiMajorM, inverseFlattening: rf ?? (f && 1 / f) ?? (isSphere ? 0 : base.inverseFlattening) };
}

function datumOf(options: Options, initial: Datum | undefined): Datum {
  const known = datumOfCode(named(options, "datum", DATUMS) ?? 0) ?? initial;
  const meridianCode = MERIDIANS.get(options.get("pm")?.toLowerCase() ?? "");
  const name = options.get("datum_name") ?? "";
  const stated: Datum = {
    name,
    ...ellipsoidOf(options, known ?? WGS84),
    meridian: meridianCode ? meridianOfCode(meridianCode) : (number(options, "pm") ?? known?.meridian ?? 0),
    toWgs84: options
      .get("towgs84")
      ?.split(",")
      .map((text) => numberOf("towgs84", text)),
  };
  // The null grid says that longitudes and latitudes are those of WGS 84 already.
  if (options.get("nadgrids") === "@null") return { ...stated, isWgs84: true };
  return recognise(stated, [known, ...datumsNamed(name)]);
}

function projectionOf(method: string, options: Options, initial: Parameters): Projection {
  const parameters = { ...initial };
  for (const name of NUMBERS) parameters[name] = number(options, name) ?? initial[name];
  for (const name of FLAGS) if (options.has(name)) parameters[name] = 1;
  const { zone = 0, south } = parameters;
  if (method === "utm") {
    if (!Number.isInteger(zone) || zone < 1 || zone > 60) refuse("+proj=utm needs a +zone from 1 to 60");
    const utm = { lon_0: zone * 6 - 183, k_0: 0.9996, x_0: 500_000, y_0: south ? 10_000_000 : 0 };
    return normalised({ method: "tmerc", parameters: utm });
  }
  if (method === "ups") {
    return normalised({ method: "stere", parameters: { lat_0: south ? -90 : 90, k_0: 0.994, x_0: 2e6, y_0: 2e6 } });
  }
  return normalised({ method: SYNONYMS.get(method) ?? method, parameters });
}

export function definitionOfProjString(text: string): Definition {
  const words = text.replace(/\s*=\s*/g, "=").matchAll(/\+?([^\s=]+)(?:=(\S*))?/g);
  // Of two with one name, PROJ takes the first.
  const options: Options = new Map([...words].reverse().map(([, k = "", v = ""]) => [SYNONYMS.get(k) ?? k, v]));
  const init = options.get("init");
  const code = init && (/^(?:epsg|esri):(\d+)$/i.exec(init)?.[1] ?? refuse(`+init=${init} is not known`));
  const initial = code ? definitionOfCode(Number(code)) : undefined;
  const method =
    options.get("proj") ?? (initial ? (initial.projection?.method ?? "longlat") : refuse("+proj is missing"));
  const isGeographic = /^(longlat|latlong|lonlat|latlon)$/.test(method);
  const unitCode = isGeographic ? undefined : named(options, "units", UNITS);
  const ownUnit = number(options, isGeographic ? "angular_unit" : "to_meter") ?? (unitCode && linearUnit(unitCode));
  const unit = ownUnit ?? initial?.unit ?? 1;
  return withUnit(isGeographic ? undefined : unit, () => {
    const projection = isGeographic ? undefined : projectionOf(method, options, initial?.projection?.parameters ?? {});
    const unknown = [...options.keys()].find((name) => ![...NUMBERS, ...FLAGS, ...OTHERS].includes(name));
    if (unknown) refuse(`the parameter +${unknown} is not supported`);
    if (isGeographic && number(options, "lon_0")) refuse("+proj=longlat with +lon_0 is not supported");
    const axes = options.has("czech") ? "ws" : gisAxes(options.get("axis")?.slice(0, 2) ?? initial?.axes ?? "en");
    return { code: initial?.code, datum: datumOf(options, initial?.datum), projection, unit, axes };
  });
}

/** Enough digits for a millimetre, without the noise of arithmetic. */
const digits = (value: number): number => Number(value.toPrecision(13));

export function projStringOf({ datum, projection, unit, axes }: Definition): string {
  const words = [`proj=${projection?.method ?? "longlat"}`];
  for (const [name, value = 0] of Object.entries(projection?.parameters ?? {})) {
    if (!FLAGS.includes(name)) words.push(`${name}=${digits(value)}`);
    else if (value) words.push(name);
  }
  if (datum.code === WGS84.code) words.push("datum=WGS84");
  else if (!datum.inverseFlattening) words.push(`R=${digits(datum.semiMajorM)}`);
  else words.push(`a=${digits(datum.semiMajorM)}`, `rf=${digits(datum.inverseFlattening)}`);
  if (datum.name && datum.code !== WGS84.code)
    words.push(`datum_name=${datum.name.replace("+", "plus").replace(/[\s=]+/g, "_")}`);
  if (datum.meridian) words.push(`pm=${digits(datum.meridian)}`);
  if (datum.toWgs84) words.push(`towgs84=${datum.toWgs84.map(digits)}`);
  if (datum.isWgs84) words.push("nadgrids=@null");
  if (unit !== 1) words.push(`${projection ? "to_meter" : "angular_unit"}=${digits(unit)}`);
  if (axes !== "en") words.push(`axis=${axes}u`);
  return `+${words.join(" +")}`;
}

// From GeoJSON to flat arrays, with the polygons cut into triangles.
import earcut from "earcut";
import type { Feature, GeoJSON, Geometry, Position } from "geojson";
import { failure } from "../../errors.ts";
import { type FeatureData, KINDS, PART_LENGTH, type Properties } from "./data.ts";

const MAX_POINTS = 1_000_000;
const MAX_PARTS = 100_000;

/** What the GPX and KML reader adds: a value for each point, and its own notes. */
const isAdded = (key: string): boolean => /^(coordinateProperties|_gpxType|@geometry-type)$/.test(key);

export function featuresIn(json: GeoJSON | GeoJSON[]): Feature[] {
  if (Array.isArray(json)) return json.flatMap(featuresIn);
  if (json?.type === "FeatureCollection") return json.features.flatMap(featuresIn);
  return [json?.type === "Feature" ? json : { type: "Feature", geometry: json, properties: {} }];
}

class Flattener {
  readonly coordinates: number[] = [];
  readonly parts: number[] = [];
  readonly triangles: number[] = [];
  readonly properties: Properties[] = [];
  readonly anchors: number[] = [];
  readonly #name: string;
  /** The best place so far for the present feature's label, and the size of what it is on. */
  #anchor = { size: -1, at: [0, 0, 0] };
  #isRecorded = false;

  constructor(name: string) {
    this.#name = name;
  }

  get #count(): number {
    return this.coordinates.length / 3;
  }

  #point(index: number): number[] {
    return this.coordinates.slice(3 * index, 3 * index + 3);
  }

  #offerAnchor(size: number, at: number[]): void {
    if (size > this.#anchor.size) this.#anchor = { size, at };
  }

  /** Leaves out points that are repeated, or are no numbers. False if none is left. */
  #addPart(kind: number, positions: Position[]): boolean {
    const { coordinates } = this;
    const first = this.#count;
    for (const position of kind === KINDS.ring ? [...positions, ...positions.slice(0, 1)] : positions) {
      const [x = Number.NaN, y = Number.NaN, height = Number.NaN] =
        position?.map((value) => Number(value ?? Number.NaN)) ?? [];
      const isRepeat = this.#count > first && x === coordinates.at(-3) && y === coordinates.at(-2);
      // A receiver with no fix writes zeros.
      const isLost = this.#isRecorded && x === 0 && y === 0;
      if (Number.isFinite(x + y) && !isRepeat && !isLost) coordinates.push(x, y, height);
    }
    if (this.#count === first) return false;
    this.parts.push(this.properties.length, kind, first, this.#count - 1);
    if (this.#count > MAX_POINTS || this.parts.length > PART_LENGTH * MAX_PARTS) {
      const limits = `${MAX_POINTS.toLocaleString("en")} points, in ${MAX_PARTS.toLocaleString("en")} lines, rings and markers`;
      throw failure("too-large", `${this.#name}: the limit is ${limits}. Simplify it, or keep the part that you need.`);
    }
    if (kind !== KINDS.ring) this.#offerAnchor(this.#count - first - 1, this.#point((first + this.#count) >> 1));
    return true;
  }

  #addPolygon(rings: Position[][]): void {
    const starts = rings.flatMap((ring) => {
      const start = this.#count;
      return this.#addPart(KINDS.ring, ring) ? start : [];
    });
    const [first = this.#count, ...holes] = starts;
    const holeStarts = holes.map((start) => start - first);
    const corners = earcut(this.coordinates.slice(3 * first), holeStarts, 3);
    const centres: [area: number, x: number, y: number][] = [];
    for (let at = 0; at < corners.length; at += 3) {
      const points = corners.slice(at, at + 3).map((corner) => first + corner);
      this.triangles.push(this.properties.length, ...points);
      const [ax = 0, ay = 0, , bx = 0, by = 0, , cx = 0, cy = 0] = points.flatMap((point) => this.#point(point));
      centres.push([Math.abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)), (ax + bx + cx) / 3, (ay + by + cy) / 3]);
    }
    const area = centres.reduce((sum, [own]) => sum + own, 0);
    if (!(area > 0)) return;
    const [x = 0, y = 0] = ([1, 2] as const).map(
      (axis) => centres.reduce((sum, own) => sum + own[0] * own[axis], 0) / area,
    );
    // The centroid of a bent polygon may be outside it.
    const [, ...inLargest] = centres.reduce((best, next) => (next[0] > best[0] ? next : best));
    this.#offerAnchor(area, [...(encloses(rings, x, y) ? [x, y] : inLargest), Number.NaN]);
  }

  #addGeometry(geometry: Geometry | null, lineKind: number): void {
    switch (geometry?.type) {
      case "Point":
      case "MultiPoint":
        for (const point of geometry.type === "Point" ? [geometry.coordinates] : geometry.coordinates)
          this.#addPart(KINDS.point, [point]);
        return;
      case "LineString":
      case "MultiLineString":
        for (const line of geometry.type === "LineString" ? [geometry.coordinates] : geometry.coordinates)
          this.#addPart(lineKind, line);
        return;
      case "Polygon":
      case "MultiPolygon":
        for (const rings of geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates)
          this.#addPolygon(rings);
        return;
      case "GeometryCollection":
        for (const own of geometry.geometries) this.#addGeometry(own, lineKind);
        return;
    }
    const { type } = Object(geometry);
    if (type) {
      const known = "Point, LineString, Polygon, their Multi forms and GeometryCollection";
      throw failure("format", `${this.#name}: ${JSON.stringify(type)} is no GeoJSON geometry. The types are ${known}.`);
    }
  }

  add({ geometry, properties }: Feature): void {
    const before = this.#count;
    this.#anchor.size = -1;
    this.#isRecorded = properties?._gpxType === "trk";
    if (properties?.["@geometry-type"]) return;
    this.#addGeometry(geometry, properties?._gpxType === "rte" ? KINDS.route : KINDS.line);
    if (this.#count === before) return;
    this.#offerAnchor(0, this.#point(before));
    this.anchors.push(this.#count);
    this.coordinates.push(...this.#anchor.at);
    this.properties.push(Object.fromEntries(Object.entries(properties ?? {}).filter(([key]) => !isAdded(key))));
  }
}

function encloses(rings: Position[][], x: number, y: number): boolean {
  const crossings = rings.flatMap((ring) =>
    ring.filter(([ax = 0, ay = 0], at) => {
      const [bx = 0, by = 0] = ring.at(at - 1) ?? [];
      return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
    }),
  );
  return crossings.length % 2 === 1;
}

export function flatten(name: string, features: Feature[], crs: string | undefined): FeatureData {
  const flat = new Flattener(name);
  for (const feature of features) flat.add(feature);
  const coordinates = Float64Array.from(flat.coordinates);
  const extreme = (axis: number, pick: (a: number, b: number) => number): number =>
    coordinates.reduce((best, value, at) => (at % 3 === axis ? pick(best, value) : best), coordinates[axis] ?? 0);
  return {
    coordinates,
    parts: Uint32Array.from(flat.parts),
    triangles: Uint32Array.from(flat.triangles),
    properties: flat.properties,
    anchors: Uint32Array.from(flat.anchors),
    crs,
    bounds: [extreme(0, Math.min), extreme(1, Math.min), extreme(0, Math.max), extreme(1, Math.max)],
  };
}

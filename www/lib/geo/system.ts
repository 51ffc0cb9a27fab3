export interface CoordinateSystem {
  /**
   * "EPSG:27700" where the code is known, else a PROJ string (horizontal part only). Feeding it back to `readSystem`
   * gives the same system.
   */
  name: string;
  /** Metres in one map unit; 0 for a geographic system. */
  unitM: number;
  /** With `flattening`, the ellipsoid that the degrees of `toLonLat` are on. */
  semiMajorM: number;
  flattening: number;
  /**
   * "" if `toLonLat` gives WGS 84. Otherwise a stable id of the datum or body (equal for two systems on the same one),
   * and `toLonLat` gives degrees on that datum, from its zero meridian (Greenwich on Earth).
   */
  datum: string;
  /**
   * Set if it is an Earth datum that cannot be shifted to WGS 84: a plain sentence that names it. The viewer then gives
   * no position. Unset for the Moon, Mars and other bodies, whose own longitude and latitude are given.
   */
  problem?: string;
  /**
   * Map coordinates in GDAL's traditional GIS order (as in a GeoTIFF's geotransform), in the system's own unit (grads
   * too), to degrees. Never throws; [NaN, NaN] outside the projection's domain.
   */
  toLonLat(x: number, y: number): [number, number];
  /** Where the map repeats every 360°, as in degrees or Mercator, this gives the copy nearest to the raster. */
  fromLonLat(longitude: number, latitude: number): [number, number];
}

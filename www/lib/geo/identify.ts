// Finds the code of a system that was given by its parameters.
import { type Definition, isSameEllipsoid } from "./definition.ts";
import { codesOnDatum, shiftsOfDatum, supportedDefinition } from "./epsg.ts";

/** Each is about a centimetre on the ground, which allows for the digits that programs drop. */
const toleranceOf = (parameter: string): number => (/^[xyh]_0$/.test(parameter) ? 0.01 : 1e-7);
const UNIT_TOLERANCE = 1e-9;

function hasOwnShift({ datum }: Definition): boolean {
  if (!datum.toWgs84) return false;
  const shifts = shiftsOfDatum(datum.code ?? 0);
  const isSame = (row: number[]) => datum.toWgs84?.every((value, i) => Math.abs(value - (row[4 + i] ?? 0)) < 0.01);
  return shifts.length === 0 || !shifts.every(isSame);
}

function isCodeOf(definition: Definition, code: number): boolean {
  const { datum, projection, unit, axes } = definition;
  const other = supportedDefinition(code);
  return (
    other?.code === code &&
    projection?.method === other.projection?.method &&
    axes === other.axes &&
    Math.abs(unit / other.unit - 1) < UNIT_TOLERANCE &&
    datum.code === other.datum.code &&
    isSameEllipsoid(datum, other.datum) &&
    Math.abs(datum.meridian - other.datum.meridian) < toleranceOf("pm") &&
    Object.entries(projection?.parameters ?? {}).every(
      ([name, value = 0]) => Math.abs(value - (other.projection?.parameters[name] ?? 0)) < toleranceOf(name),
    )
  );
}

/** A code that the definition claims is believed only if its parameters agree. */
export function codeOfDefinition(definition: Definition): number | undefined {
  const { code, datum, projection } = definition;
  if (!datum.code || hasOwnShift(definition)) return undefined;
  if (code && isCodeOf(definition, code)) return code;
  return codesOnDatum(datum.code, projection !== undefined).find((other) => isCodeOf(definition, other));
}

// The two kinds of build, named by their profiles in Cargo.toml.
import { fail } from "./shell.ts";

/** A quick build compiles sooner, and its wasm files are larger. */
export type Profile = "quick" | "release";

/** The profile that FELLSCAPE_PROFILE names, or else the command's usual one. */
export function chosenProfile(usual: Profile): Profile {
  const chosen = process.env.FELLSCAPE_PROFILE || usual;
  return chosen === "quick" || chosen === "release" ? chosen : fail("Set FELLSCAPE_PROFILE to quick or release.");
}

import { buildPackage } from "../bundle.ts";

await buildPackage();

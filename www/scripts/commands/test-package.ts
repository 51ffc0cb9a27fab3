// The slow tests of the package, or those named: npm run test:package -- bundlers
import { buildPackage } from "../bundle.ts";
import { testPackage } from "../checks.ts";

const named = process.argv.slice(3);
await buildPackage();
await testPackage(named.length > 0 ? named : ["bundlers", "git"]);

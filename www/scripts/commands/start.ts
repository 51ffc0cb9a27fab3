import { preview } from "vite";
import { buildPackage } from "../bundle.ts";
import { buildSite, SITE_CONFIG } from "../site.ts";

await buildPackage();
await buildSite();
const server = await preview({ ...SITE_CONFIG, preview: { port: Number(process.env.PORT ?? 5173) } });
console.log(`\nFellscape is running at ${server.resolvedUrls?.local[0]}`);

import { defineConfig } from "@playwright/test";
import browserConfig from "../../playwright.config.ts";

const use = browserConfig.projects?.[0]?.use;

export default defineConfig({
  ...browserConfig,
  testDir: ".",
  outputDir: "../../test-results/package",
  projects: [
    { name: "tarball", testMatch: "tarball.spec.ts", use },
    { name: "bundlers", testMatch: "bundlers.spec.ts", timeout: 600_000, use },
    { name: "git", testMatch: "git.spec.ts", timeout: 3_600_000, use },
  ],
});

// Has Phaser draw a map in headless Chromium, and compares the picture with Warren's own.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, dirname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { draw } from "./draw.js";

// Of 255. WebGL rounds after each translucent layer, and not always as Warren does.
const TOLERANCE = 2;

/**
 * @param {string} folder
 * @param {string} url
 */
async function read(folder, url) {
  // Normalising from the root keeps ".." inside the folder.
  const path = normalize(decodeURIComponent(url));
  return path === "/" ? '<!doctype html><link rel="icon" href="data:,">' : readFile(join(folder, path));
}

/**
 * @param {string} map
 * @param {(text: string) => void} warn
 */
async function shoot(map, warn) {
  const server = createServer((request, response) => {
    read(dirname(map), request.url ?? "/").then(
      (body) => response.end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  try {
    const page = await browser.newPage();
    page.on("console", (message) => {
      // The stall is Chromium's remark on software rendering, not Phaser's on the map.
      const text = message.text();
      if (["warning", "error"].includes(message.type()) && !text.includes("GPU stall due to ReadPixels")) warn(text);
    });
    // After an exception in Phaser's loop, the picture would never come.
    /** @type {Promise<never>} */
    const crash = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(`http://127.0.0.1:${port}/`);
    await page.addScriptTag({ path: fileURLToPath(new URL("phaser.js", import.meta.resolve("phaser"))) });
    console.log(`Phaser ${await page.evaluate(() => Phaser.VERSION)}, Chromium ${browser.version()}`);
    const url = await Promise.race([page.evaluate(draw, encodeURIComponent(basename(map))), crash]);
    return Buffer.from(url.split(",")[1], "base64");
  } finally {
    await browser.close();
  }
}

/**
 * Prints how the pictures differ, and says whether they match.
 * @param {PNG} shot
 * @param {PNG} expected
 */
function compare(shot, expected) {
  const { width, height } = expected;
  if (shot.width !== width || shot.height !== height) {
    console.log(`Phaser drew ${shot.width}x${shot.height} pixels, but ${width}x${height} were expected`);
    return false;
  }
  let [differing, real, most] = [0, 0, 0];
  for (let at = 0; at < shot.data.length; at += 4) {
    // Colour is weighted by alpha, since the canvas keeps little of a faint pixel's.
    const [a, b] = [shot, expected].map(({ data }) =>
      [data[at], data[at + 1], data[at + 2], 255].map((value) => Math.round((value * data[at + 3]) / 255)),
    );
    const by = Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
    if (by > 0) differing++;
    if (by > TOLERANCE) real++;
    most = Math.max(most, by);
  }
  console.log(`${differing} of ${width}x${height} pixels differ, by at most ${most}/255; ${real} by over ${TOLERANCE}`);
  return real === 0;
}

const [map, expected, output, ...extra] = process.argv.slice(2);
if (!expected || extra.length > 0) {
  console.error("Usage: scripts/phaser-check MAP.tmj EXPECTED.png [SHOT.png]");
  process.exit(2);
}
try {
  const wanted = PNG.sync.read(readFileSync(expected));
  const shot = await shoot(map, (text) => {
    console.log(`Warning: ${text}`);
    process.exitCode = 1;
  });
  if (output) writeFileSync(output, shot);
  if (!compare(PNG.sync.read(shot), wanted)) process.exitCode = 1;
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}

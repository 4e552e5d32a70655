/**
 * @typedef {{id: number, offsetx?: number, offsety?: number, startx?: number, starty?: number, layers?: Layer[]}} Layer
 * @typedef {{name: string, image?: string, tiles?: {image: string}[]}} Tileset
 * @typedef {{layers: Layer[], tilesets: Tileset[]}} TiledMap
 */

/**
 * Draws a map as a game would, and gives the canvas as a PNG data URL.
 * It is sent to the browser as text, so it can use nothing else in this module.
 * @param {string} url
 * @returns {Promise<string>}
 */
export async function draw(url) {
  /** @type {Phaser.Scene} */
  const scene = await new Promise((resolve) => {
    const scene = {
      /** @this {Phaser.Scene} */
      create() {
        resolve(this);
      },
    };
    new Phaser.Game({ type: Phaser.WEBGL, pixelArt: true, transparent: true, audio: { noAudio: true }, scene });
  });
  const load = () => new Promise((resolve) => scene.load.once("complete", resolve).start());

  scene.load.tilemapTiledJSON("map", url);
  await load();
  /** @type {unknown} */
  const cached = scene.cache.tilemap.get("map");
  if (!cached) throw new Error("Phaser could not load the map");
  const { layers, tilesets } = /** @type {{data: TiledMap}} */ (cached).data;

  for (const { name, image, tiles } of tilesets) {
    if (image) scene.load.image(name, image);
    // Phaser makes each image of a collection a tileset, named by its path.
    else tiles?.forEach((tile) => scene.load.image(tile.image, tile.image));
  }
  await load();
  const map = scene.make.tilemap({ key: "map" });
  for (const tileset of map.tilesets) {
    map.addTilesetImage(tileset.name);
    // Tile objects need frames. `load.spritesheet` makes them too, but then Phaser counts a margin twice.
    const corners = /** @type {{x: number, y: number}[]} */ (tileset.texCoordinates);
    corners.forEach(({ x, y }, frame) => tileset.image?.add(frame, 0, x, y, tileset.tileWidth, tileset.tileHeight));
  }

  const bounds = new Phaser.Geom.Rectangle(0, 0, map.widthInPixels, map.heightInPixels);
  // In cells. Warren starts every tile layer of an infinite map at the same one.
  const start = { x: 0, y: 0 };
  /**
   * Phaser lists tile and object layers apart, so their order comes from the file.
   * @type {(layer: Layer, x: number, y: number) => void}
   */
  const add = (layer, x, y) => {
    x += layer.offsetx ?? 0;
    y += layer.offsety ?? 0;
    if (layer.layers) return layer.layers.forEach((member) => add(member, x, y));
    const moved = new Phaser.Geom.Rectangle(Math.round(x), Math.round(y), map.widthInPixels, map.heightInPixels);
    Phaser.Geom.Rectangle.MergeRect(bounds, moved);
    start.x = layer.startx ?? start.x;
    start.y = layer.starty ?? start.y;

    const tiles = map.layers.findIndex(({ id }) => id === layer.id);
    const objects = map.objects.find(({ id }) => id === layer.id);
    if (map.layers[tiles]?.visible) {
      // Phaser applies the offset and opacity itself. The pause holds animations on their first frame.
      map.createLayer(tiles, map.tilesets).setTimerPaused(true);
    } else if (objects?.visible) {
      const wanted = objects.objects.filter(({ gid }) => gid).map(({ id }) => ({ id }));
      const sprites = /** @type {Phaser.GameObjects.Sprite[]} */ (map.createFromObjects(objects.name, wanted));
      sprites.forEach((sprite) => sprite.setAlpha(objects.opacity));
    }
  };
  layers.forEach((layer) => add(layer, 0, 0));
  scene.scale.resize(bounds.width, bounds.height);
  scene.cameras.main.setScroll(bounds.x + start.x * map.tileWidth, bounds.y + start.y * map.tileHeight);

  // WebGL clears its buffer once the frame is shown, so it is read within the frame.
  return new Promise((resolve) => scene.game.events.once("postrender", () => resolve(scene.game.canvas.toDataURL())));
}

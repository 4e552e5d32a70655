//! Each test builds its own file, as the specification lays it out.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{chunks, decode};

type Colour = [u8; 4];

const CLEAR: Colour = [0; 4];
const RED: Colour = [255, 0, 0, 255];
const GREEN: Colour = [0, 255, 0, 255];
const BLUE: Colour = [0, 0, 255, 255];
const WHITE: Colour = [255; 4];

const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;
const MULTIPLY: u16 = 1;
const BLEND_MODES: u16 = 19;
const HAS_LAYER_OPACITY: u16 = 1;
const COMPOSES_GROUPS: u16 = 2;
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn with_length(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [dwords(&[body.len() as u32 + 4]), body].concat()
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[derive(Clone, Copy)]
struct File {
    size: [u16; 2],
    depth: u16,
    flags: u16,
    pixel_ratio: [u8; 2],
}

const ONE_PIXEL: File = File { size: [1, 1], depth: 32, flags: HAS_LAYER_OPACITY, pixel_ratio: [1, 1] };

impl File {
    /// Each frame is a list of chunks.
    fn bytes(self, frames: &[&[Vec<u8>]]) -> Vec<u8> {
        let [width, height] = self.size;
        let mut file = words(&[0xa5e0, frames.len() as u16, width, height, self.depth, self.flags, 0]);
        file.resize(30, 0);
        file.extend(self.pixel_ratio);
        file.resize(124, 0);
        for chunks in frames {
            file.extend(with_length(&[words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]), chunks.concat()]));
        }
        with_length(&[file])
    }

    fn pixels(self, frames: &[&[Vec<u8>]]) -> Vec<Colour> {
        decode(&self.bytes(frames)).unwrap().pixels().map(|pixel| pixel.0).collect()
    }
}

#[derive(Clone, Copy)]
struct Layer {
    flags: u16,
    kind: u16,
    depth: u16,
    mode: u16,
    opacity: u8,
}

const PLAIN: Layer = Layer { flags: VISIBLE, kind: 0, depth: 0, mode: 0, opacity: 255 };
const MEMBER: Layer = Layer { depth: 1, ..PLAIN };

impl Layer {
    fn chunk(self) -> Vec<u8> {
        let head = words(&[0x2004, self.flags, self.kind, self.depth, 0, 0, self.mode]);
        let tileset = if self.kind == TILEMAP { dwords(&[0]) } else { Vec::new() };
        with_length(&[head, vec![self.opacity, 0, 0, 0], words(&[1]), b"a".into(), tileset])
    }
}

#[derive(Clone, Copy)]
struct Cel {
    layer: u16,
    position: [i16; 2],
    opacity: u8,
    z_index: i16,
}

fn on(layer: u16) -> Cel {
    Cel { layer, position: [0, 0], opacity: 255, z_index: 0 }
}

impl Cel {
    fn chunk(self, cel_type: u16, content: &[Vec<u8>]) -> Vec<u8> {
        let [x, y] = self.position.map(i16::cast_unsigned);
        let tail = words(&[cel_type, self.z_index.cast_unsigned()]);
        with_length(&[
            words(&[0x2005, self.layer, x, y]),
            vec![self.opacity],
            tail,
            vec![0; 5],
            content.concat(),
        ])
    }

    fn row(self, width: u16, pixels: &[u8]) -> Vec<u8> {
        self.chunk(2, &[words(&[width, 1]), compressed(pixels)])
    }

    fn pixel(self, colour: Colour) -> Vec<u8> {
        self.row(1, &colour)
    }

    fn link(self, frame: u16) -> Vec<u8> {
        self.chunk(1, &[words(&[frame])])
    }

    fn tiles(self, tiles: &[u32]) -> Vec<u8> {
        let masks = dwords(&[FLIP_DIAGONAL - 1, FLIP_X, FLIP_Y, FLIP_DIAGONAL]);
        self.chunk(3, &[words(&[tiles.len() as u16, 1, 32]), masks, vec![0; 10], compressed(&dwords(tiles))])
    }
}

/// An empty tile, and one of red, green, blue and white in reading order.
fn tileset() -> Vec<u8> {
    let pixels = compressed([CLEAR, CLEAR, CLEAR, CLEAR, RED, GREEN, BLUE, WHITE].as_flattened());
    let head = [words(&[0x2023]), dwords(&[0, 2 | 4, 2]), words(&[2, 2, 1]), vec![0; 14], words(&[0])];
    with_length(&[head.concat(), dwords(&[pixels.len() as u32]), pixels])
}

fn palette(colours: &[Colour]) -> Vec<u8> {
    let count = colours.len() as u32;
    let entries = colours.iter().flat_map(|colour| [&[0, 0], colour.as_slice()].concat()).collect();
    with_length(&[words(&[0x2019]), dwords(&[count, 0, count - 1, 0, 0]), entries])
}

#[test]
fn a_colour_profile_a_pixel_ratio_and_unknown_chunks_change_no_pixel() {
    let profile = with_length(&[words(&[0x2007, 2, 0]), vec![0; 12], dwords(&[4]), b"icc!".into()]);
    let from_the_future = with_length(&[words(&[0x2077, 1, 2, 3])]);
    let file = File { pixel_ratio: [2, 1], ..ONE_PIXEL };
    assert_eq!(file.pixels(&[&[profile, PLAIN.chunk(), from_the_future, on(0).pixel(RED)]]), [RED]);
}

#[test]
fn reference_layers_are_left_out() {
    let reference = Layer { flags: VISIBLE | REFERENCE, ..PLAIN };
    assert_eq!(
        ONE_PIXEL.pixels(&[&[PLAIN.chunk(), reference.chunk(), on(0).pixel(RED), on(1).pixel(BLUE)]]),
        [RED]
    );
}

#[test]
fn a_layers_opacity_counts_only_if_the_header_says_so() {
    let chunks = [Layer { opacity: 0, ..PLAIN }.chunk(), on(0).pixel(RED)];
    assert_eq!(ONE_PIXEL.pixels(&[&chunks])[0][3], 0);
    assert_eq!(File { flags: 0, ..ONE_PIXEL }.pixels(&[&chunks]), [RED]);
}

#[test]
fn a_z_index_moves_a_cel_by_that_many_layers_in_its_own_frame() {
    let raised = |z_index| Cel { z_index, ..on(0) };
    let first = [
        PLAIN.chunk(),
        PLAIN.chunk(),
        PLAIN.chunk(),
        on(0).pixel(RED),
        on(1).pixel(GREEN),
        on(2).pixel(BLUE),
    ];
    let frames: [&[_]; 5] = [
        &first,
        &[raised(1).link(0), on(1).link(0)],
        &[raised(1).link(0), on(2).link(0)],
        &[raised(2).link(0), on(2).link(0)],
        &[on(1).link(0), Cel { z_index: -1, ..on(2) }.link(0)],
    ];
    assert_eq!(ONE_PIXEL.pixels(&frames), [BLUE, RED, BLUE, RED, GREEN]);
}

#[test]
fn a_group_is_drawn_by_itself_and_then_with_its_opacity_and_mode_if_the_header_says_so() {
    let grouped = |file: File, group: Layer, top: Layer| {
        let layers = [PLAIN, Layer { kind: GROUP, ..group }, MEMBER, top].map(Layer::chunk);
        let cels = [on(0).pixel([255, 255, 0, 255]), on(2).pixel(BLUE), on(3).pixel([0, 255, 255, 255])];
        file.pixels(&[&[layers.as_slice(), &cels].concat()])[0]
    };
    let composing = File { flags: HAS_LAYER_OPACITY | COMPOSES_GROUPS, ..ONE_PIXEL };
    // Nothing of the blue member shows through the one that covers it.
    assert_eq!(grouped(composing, Layer { opacity: 51, ..PLAIN }, MEMBER), [204, 255, 51, 255]);
    assert_eq!(grouped(composing, Layer { mode: MULTIPLY, ..PLAIN }, MEMBER), GREEN);
    assert_eq!(grouped(composing, PLAIN, Layer { mode: MULTIPLY, ..MEMBER }), BLUE);
    assert_eq!(grouped(composing, Layer { flags: 0, ..PLAIN }, MEMBER), [255, 255, 0, 255]);
    assert_eq!(grouped(ONE_PIXEL, Layer { opacity: 0, ..PLAIN }, MEMBER), [0, 255, 255, 255]);
}

#[test]
fn tiles_are_flipped_in_all_eight_ways() {
    let layer = Layer { kind: TILEMAP, ..PLAIN }.chunk();
    for (flips, expected) in [
        (0, [RED, GREEN, BLUE, WHITE]),
        (FLIP_X, [GREEN, RED, WHITE, BLUE]),
        (FLIP_Y, [BLUE, WHITE, RED, GREEN]),
        (FLIP_X | FLIP_Y, [WHITE, BLUE, GREEN, RED]),
        (FLIP_DIAGONAL, [RED, BLUE, GREEN, WHITE]),
        (FLIP_DIAGONAL | FLIP_X, [BLUE, RED, WHITE, GREEN]),
        (FLIP_DIAGONAL | FLIP_Y, [GREEN, WHITE, RED, BLUE]),
        (FLIP_DIAGONAL | FLIP_X | FLIP_Y, [WHITE, GREEN, BLUE, RED]),
    ] {
        let frames: [&[_]; 2] = [&[tileset(), layer.clone(), on(0).tiles(&[1 | flips])], &[on(0).link(0)]];
        assert_eq!(
            File { size: [2, 2], ..ONE_PIXEL }.pixels(&frames),
            [expected, expected].concat(),
            "{flips:x}"
        );
    }
}

#[test]
fn a_flipped_tile_that_is_partly_off_the_frame_shows_its_other_side() {
    let cel = Cel { position: [-1, 0], opacity: 128, ..on(0) }.tiles(&[1 | FLIP_X, 1]);
    let pixels = File { size: [2, 1], ..ONE_PIXEL }.pixels(&[&[
        tileset(),
        Layer { kind: TILEMAP, ..PLAIN }.chunk(),
        cel,
    ]]);
    assert_eq!(pixels, [[255, 0, 0, 128]; 2]);
}

#[test]
fn indexed_and_grey_files_open_with_a_z_index_or_without() {
    for z_index in [0, 1] {
        let cel = Cel { z_index, ..on(0) };
        let indexed = File { size: [3, 1], depth: 8, ..ONE_PIXEL };
        let pixels =
            indexed.pixels(&[&[palette(&[CLEAR, RED, BLUE]), PLAIN.chunk(), cel.row(3, &[2, 0, 1])]]);
        assert_eq!(pixels, [BLUE, CLEAR, RED]);
        let grey = File { depth: 16, ..ONE_PIXEL };
        assert_eq!(grey.pixels(&[&[PLAIN.chunk(), cel.row(1, &[70, 200])]]), [[70, 70, 70, 200]]);
    }
}

#[test]
fn sizes_past_the_limits_are_refused_before_anything_is_drawn() {
    let refusal = |bytes: Vec<u8>| decode(&bytes).unwrap_err().to_string();
    assert!(refusal(File { size: [1, 5000], ..ONE_PIXEL }.bytes(&[&[], &[]])).contains("8192"));
    let huge_cel = on(0).chunk(2, &[words(&[u16::MAX, u16::MAX])]);
    assert!(refusal(ONE_PIXEL.bytes(&[&[PLAIN.chunk(), huge_cel]])).contains("16384×16384"));
    let mut many_layers = vec![PLAIN.chunk(); 17];
    many_layers.push(Cel { z_index: 1, ..on(0) }.pixel(RED));
    assert!(refusal(File { size: [8192, 8192], ..ONE_PIXEL }.bytes(&[&many_layers])).contains("all layers"));
}

fn file_with_every_chunk() -> Vec<u8> {
    let layer = Layer { kind: TILEMAP, ..PLAIN }.chunk();
    let first =
        [palette(&[RED]), tileset(), layer, PLAIN.chunk(), on(0).tiles(&[1 | FLIP_Y]), on(1).pixel(RED)];
    ONE_PIXEL.bytes(&[&first, &[on(0).link(0)]])
}

#[test]
fn the_fuzzers_seed_opens() {
    let image = decode(include_bytes!("../../../tests/fixtures/foreign/layers.aseprite")).unwrap();
    assert_eq!(image.into_raw(), [RED, BLUE].concat());
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let whole = file_with_every_chunk();
    assert_eq!(decode(&whole).unwrap().into_raw(), [RED, BLUE].concat());
    for length in 0..whole.len() {
        assert!(decode(&whole[..length]).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// A z-index that moves nothing makes the frame be drawn layer by layer.
    #[test]
    fn a_frame_is_the_same_layer_by_layer_as_all_at_once(
        colours: [Colour; 2],
        [layer_opacity, cel_opacity]: [u8; 2],
        mode in 0..BLEND_MODES,
    ) {
        let shown = |z_index| {
            let top = Layer { mode, opacity: layer_opacity, ..PLAIN };
            let cel = Cel { z_index, opacity: cel_opacity, ..on(1) };
            ONE_PIXEL.pixels(&[&[PLAIN.chunk(), top.chunk(), on(0).pixel(colours[0]), cel.pixel(colours[1])]])
        };
        prop_assert_eq!(shown(1), shown(0));
    }

    #[test]
    fn a_damaged_file_is_scanned_into_one_that_scans_the_same_or_is_refused(at: prop::sample::Index, byte: u8) {
        let mut bytes = file_with_every_chunk();
        *at.get_mut(&mut bytes) = byte;
        if let Ok(scan) = chunks::scan(&bytes) {
            prop_assert_eq!(&chunks::scan(&scan.plain_file).unwrap().plain_file, &scan.plain_file);
        }
    }
}

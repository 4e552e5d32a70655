// One quad covers a whole layer, and each fragment looks its tile up; sprites are a quad each.

struct Instance {
    // Corners in clip space.
    @location(0) clip: vec4<f32>,
    // The same corners in the layer's pixels, or in the sprite's.
    @location(1) area: vec4<f32>,
    // Grid: cell size and tile size. Sprite: its rectangle on the sheet.
    @location(2) sizes: vec4<i32>,
    // Grid: the sheet's number, how many cells a tile overhangs each way, and the flags below.
    // Sprite: its flips.
    @location(3) details: vec4<i32>,
    // Tint and opacity, premultiplied.
    @location(4) colour: vec4<f32>,
    // The pixels of the area under one pixel of the screen.
    @location(5) footprint: f32,
    // The columns of a matrix that turns the quad about its bottom-left corner.
    @location(6) turn: vec4<f32>,
    // Grid: the size of an unflipped tile's box, and the size at which the tile shows in the middle of it.
    @location(7) boxes: vec4<f32>,
}

const DRAWS_FLOATING_TILES = 1;
const GOES_LEFT = 2;
const GOES_UP = 4;

// Darkening takes the least of two colours, so what is transparent must be white.
override lies_on_white: bool = false;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) pixel: vec2<f32>,
    @location(1) @interpolate(flat) sizes: vec4<i32>,
    @location(2) @interpolate(flat) details: vec4<i32>,
    @location(3) @interpolate(flat) colour: vec4<f32>,
    @location(4) @interpolate(flat) footprint: f32,
    @location(5) @interpolate(flat) boxes: vec4<f32>,
}

@group(0) @binding(0) var sheet: texture_2d<f32>;
@group(1) @binding(0) var cells: texture_2d<u32>;
// For each cell value: the tile's corner on its sheet, its sheet's number and flips, its mean colour,
// and whether it floats.
@group(2) @binding(0) var palette: texture_2d<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Fragment {
    let far = vec2(bool(index & 1u), bool(index & 2u));
    let corner = select(instance.clip.xy, instance.clip.zw, far);
    let turned = instance.clip.xw + mat2x2(instance.turn.xy, instance.turn.zw) * (corner - instance.clip.xw);
    let position = select(turned, corner, instance.turn.x == 1.0);
    let pixel = select(instance.area.xy, instance.area.zw, far);
    return Fragment(vec4(position, 0.0, 1.0), pixel, instance.sizes, instance.details, instance.colour, instance.footprint, instance.boxes);
}

fn texel(corner: vec2<i32>, shown_size: vec2<i32>, flips: u32, shown: vec2<i32>) -> vec4<f32> {
    let mirrored = select(shown, shown_size - 1 - shown, vec2(bool(flips & 1u), bool(flips & 2u)));
    let colour = textureLoad(sheet, corner + select(mirrored, mirrored.yx, bool(flips & 4u)), 0);
    return vec4(colour.rgb * colour.a, colour.a);
}

// A box filter that never leaves the tile: pixels stay sharp and even, and nothing bleeds or shows a seam.
fn filtered(corner: vec2<i32>, size: vec2<i32>, flips: u32, at: vec2<f32>, footprint: f32) -> vec4<f32> {
    let radius = select(0.49 * footprint, max(0.25 * footprint, 0.49), footprint > 1.0);
    let low = clamp(vec2<i32>(floor(at - radius)), vec2(0), size - 1);
    let high = clamp(vec2<i32>(floor(at + radius)), vec2(0), size - 1);
    let first = texel(corner, size, flips, low);
    if all(low == high) {
        return first;
    }
    let exact = clamp((at + radius - vec2<f32>(high)) / (2.0 * radius), vec2(0.0), vec2(1.0));
    let weight = select(exact, vec2(0.5), footprint > 1.0);
    let top = mix(first, texel(corner, size, flips, vec2(high.x, low.y)), weight.x);
    let bottom = mix(texel(corner, size, flips, vec2(low.x, high.y)), texel(corner, size, flips, high), weight.x);
    return mix(top, bottom, weight.y);
}

fn turned(size: vec2<i32>, flips: u32) -> vec2<i32> {
    return select(size, size.yx, bool(flips & 4u));
}

fn entry_at(cell: vec2<i32>) -> vec4<u32> {
    if any(cell < vec2(0)) || any(cell >= vec2<i32>(textureDimensions(cells))) {
        return vec4(0u);
    }
    let value = textureLoad(cells, cell, 0).x;
    return textureLoad(palette, vec2(value & 255u, value >> 8u), 0);
}

fn cell_at(pixel: vec2<f32>, cell_size: vec2<i32>) -> vec2<i32> {
    return vec2<i32>(floor(pixel / vec2<f32>(cell_size)));
}

fn for_blending(colour: vec4<f32>) -> vec4<f32> {
    return select(colour, vec4(colour.rgb + 1.0 - colour.a, colour.a), lies_on_white);
}

@fragment
fn sprite(in: Fragment) -> @location(0) vec4<f32> {
    let flips = u32(in.details.x);
    return for_blending(in.colour * filtered(in.sizes.xy, turned(in.sizes.zw, flips), flips, in.pixel, in.footprint));
}

@fragment
fn tiles(in: Fragment) -> @location(0) vec4<f32> {
    let own = cell_at(in.pixel, in.sizes.xy);
    let overhang = in.details.yz;
    let draws_floating = u32(in.details.w & DRAWS_FLOATING_TILES);
    let scale = vec2<f32>(in.sizes.zw) / in.boxes.zw;
    var colour = vec4(0.0);
    // A tile stands on its cell's bottom-left corner, so a large one reaches here from below and the left.
    for (var row = 0; row <= overhang.y; row++) {
        let down = select(row, overhang.y - row, bool(in.details.w & GOES_UP));
        for (var column = 0; column <= overhang.x; column++) {
            let left = select(overhang.x - column, column, bool(in.details.w & GOES_LEFT));
            let cell = own + vec2(-left, down);
            let entry = entry_at(cell);
            if i32(entry.y >> 8u) != in.details.x || entry.w > draws_floating {
                continue;
            }
            let is_turned = bool(entry.y & 4u);
            let boxes = select(in.boxes, in.boxes.yxwz, is_turned);
            let foot = vec2<f32>((cell + vec2(0, 1)) * in.sizes.xy);
            let in_box = in.pixel - (foot - vec2(0.0, boxes.y));
            let margin = 0.5 * (boxes.xy - boxes.zw);
            let at = in_box - margin;
            // Only where there is a margin are all four sides tested, so that rounding leaves no seam.
            let is_in_margin = any((margin > vec2(0.001)) & ((at < vec2(0.0)) | (at >= boxes.zw)));
            if in_box.y >= 0.0 && in_box.x < boxes.x && !is_in_margin {
                let corner = vec2<i32>(vec2(entry.x & 0xffffu, entry.x >> 16u));
                let on_tile = at * select(scale, scale.yx, is_turned);
                let footprint = in.footprint * min(scale.x, scale.y);
                let tile = filtered(corner, turned(in.sizes.zw, entry.y), entry.y, on_tile, footprint);
                colour = tile + colour * (1.0 - tile.a);
            }
        }
    }
    return for_blending(in.colour * colour);
}

// One colour a cell: for tints, and for tiles too small to make out.
@fragment
fn flat_colours(in: Fragment) -> @location(0) vec4<f32> {
    var sum = vec4(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let step = (vec2(f32(tap & 1u), f32(tap >> 1u)) - 0.5) * 0.5 * in.footprint;
        sum += unpack4x8unorm(entry_at(cell_at(in.pixel + step, in.sizes.xy)).z);
    }
    return for_blending(in.colour * 0.25 * sum);
}

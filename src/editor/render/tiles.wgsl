// One quad covers a whole layer, and each fragment looks its tile up; sprites are a quad each.

struct Instance {
    // Corners in clip space.
    @location(0) clip: vec4<f32>,
    // The same corners in the layer's pixels, or in the sprite's.
    @location(1) area: vec4<f32>,
    // Grid: cell size and tile size. Sprite: its rectangle on the sheet.
    @location(2) sizes: vec4<i32>,
    // Grid: the sheet's number, how many cells a tile overhangs each way, and the flags below. Unless the grid is
    // orthogonal, the size of the tiles' box in pixels stands in place of the overhang.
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
    // Grid: the distance between two places, and the size of a cell's slanted side. `Projection` explains them.
    @location(8) lattice: vec4<f32>,
}

const DRAWS_FLOATING_TILES = 1;
const GOES_LEFT = 2;
const GOES_UP = 4;
const ISOMETRIC = 8;
const SHIFTS_COLUMNS = 16;
const SHIFTS_ROWS = 32;
const SHIFTS_EVEN = 64;
const IS_PROJECTED = ISOMETRIC | SHIFTS_COLUMNS | SHIFTS_ROWS;
const SPIN_MARGIN_SHIFT = 8u;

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
    @location(6) @interpolate(flat) lattice: vec4<f32>,
}

@group(0) @binding(0) var sheet: texture_2d<f32>;
@group(1) @binding(0) var cells: texture_2d<u32>;
// For each cell value: the tile's corner on its sheet, its sheet's number and flips, its mean colour,
// and its area in pixels above a bit that says whether it floats.
@group(2) @binding(0) var palette: texture_2d<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Fragment {
    let far = vec2(bool(index & 1u), bool(index & 2u));
    let corner = select(instance.clip.xy, instance.clip.zw, far);
    let turned = instance.clip.xw + mat2x2(instance.turn.xy, instance.turn.zw) * (corner - instance.clip.xw);
    let position = select(turned, corner, instance.turn.x == 1.0);
    let pixel = select(instance.area.xy, instance.area.zw, far);
    return Fragment(vec4(position, 0.0, 1.0), pixel, instance.sizes, instance.details, instance.colour, instance.footprint, instance.boxes, instance.lattice);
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

// Every other place has a cell. This is 0 for those that do.
fn place_parity(place: vec2<i32>, flags: i32) -> i32 {
    return (place.x + place.y + i32(bool(flags & SHIFTS_EVEN))) & 1;
}

fn cell_in_place(place: vec2<i32>, flags: i32) -> vec2<i32> {
    if bool(flags & ISOMETRIC) {
        return vec2(place.y + place.x, place.y - place.x) >> vec2(1u);
    }
    return place >> select(vec2(1u, 0u), vec2(0u, 1u), bool(flags & SHIFTS_COLUMNS));
}

// The cell that a pixel lies in, on any grid.
fn cell_under(in: Fragment, pixel: vec2<f32>) -> vec2<i32> {
    let flags = in.details.w;
    if !bool(flags & IS_PROJECTED) {
        return cell_at(pixel, in.sizes.xy);
    }
    let pitch = in.lattice.xy;
    let from_first_centre = pixel - 0.5 * (pitch + in.lattice.zw);
    let corner = vec2<i32>(floor(from_first_centre / pitch));
    let parity = place_parity(corner, flags);
    let upper = corner + vec2(parity, 0);
    let lower = corner + vec2(1 - parity, 1);
    let to_upper = dot(abs(from_first_centre - vec2<f32>(upper) * pitch), in.lattice.wz);
    let to_lower = dot(abs(from_first_centre - vec2<f32>(lower) * pitch), in.lattice.wz);
    return cell_in_place(select(lower, upper, to_upper < to_lower), flags);
}

// Filtering each tile would leave a seam along every slanted side, so whole stacks of tiles are sampled in its place.
fn projected_tiles(in: Fragment) -> vec4<f32> {
    if in.footprint <= 1.0 {
        return tiles_at(in, in.pixel);
    }
    var sum = vec4(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        sum += tiles_at(in, in.pixel + tap_offset(tap, in.footprint));
    }
    return 0.25 * sum;
}

fn tap_offset(tap: u32, footprint: f32) -> vec2<f32> {
    return (vec2(f32(tap & 1u), f32(tap >> 1u)) - 0.5) * 0.5 * footprint;
}

// The tiles that reach a pixel of a grid that is not orthogonal, laid over each other from the back to the front.
fn tiles_at(in: Fragment, pixel: vec2<f32>) -> vec4<f32> {
    let flags = in.details.w;
    let pitch = in.lattice.xy;
    let cell_height = pitch.y + in.lattice.w;
    let reach = vec2<f32>(in.details.yz);
    let margin = f32(flags >> SPIN_MARGIN_SHIFT);
    let first = vec2<i32>(floor((pixel - vec2(reach.x, cell_height) - margin) / pitch)) + 1;
    let last = vec2<i32>(floor((pixel + vec2(0.0, reach.y - cell_height) + margin) / pitch));
    let scale = vec2<f32>(in.sizes.zw) / in.boxes.zw;
    var colour = vec4(0.0);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x + place_parity(vec2(first.x, y), flags); x <= last.x; x += 2) {
            let entry = entry_at(cell_in_place(vec2(x, y), flags));
            if i32(entry.y >> 8u) != in.details.x || (entry.w & 1u) > u32(flags & DRAWS_FLOATING_TILES) {
                continue;
            }
            // With its fourth bit set, a tile's flips are two mirrors and one or two sixths of a turn.
            let is_spun = bool(entry.y & 8u);
            let flips = select(entry.y & 7u, entry.y & 3u, is_spun);
            let is_turned = bool(flips & 4u);
            let boxes = select(in.boxes, in.boxes.yxwz, is_turned);
            let foot = vec2<f32>(vec2(x, y)) * pitch + vec2(0.0, cell_height);
            var from_middle = pixel - (foot + 0.5 * vec2(boxes.x, -boxes.y));
            if is_spun {
                let cosine = select(0.5, -0.5, bool(entry.y & 4u));
                let sine = sqrt(0.75);
                from_middle = mat2x2(cosine, -sine, sine, cosine) * from_middle;
            }
            let at = from_middle + 0.5 * boxes.zw;
            if all(at >= vec2(0.0)) && all(at < boxes.zw) {
                let corner = vec2<i32>(vec2(entry.x & 0xffffu, entry.x >> 16u));
                let on_tile = at * select(scale, scale.yx, is_turned);
                let size = turned(in.sizes.zw, flips);
                let tile = texel(corner, size, flips, min(vec2<i32>(on_tile), size - 1));
                colour = tile + colour * (1.0 - tile.a);
            }
        }
    }
    return colour;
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
    if bool(in.details.w & IS_PROJECTED) {
        return for_blending(in.colour * projected_tiles(in));
    }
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
            if i32(entry.y >> 8u) != in.details.x || (entry.w & 1u) > draws_floating {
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

// A diamond or a hexagon fills only part of its tile, so the tile's colour is gathered onto the area of the cell.
fn colour_of_cell(in: Fragment, entry: vec4<u32>) -> vec4<f32> {
    let mean = unpack4x8unorm(entry.z);
    let tile_area = f32(entry.w >> 1u);
    if !bool(in.details.w & IS_PROJECTED) || tile_area == 0.0 || mean.a == 0.0 {
        return mean;
    }
    let cell_area = 2.0 * in.lattice.x * in.lattice.y;
    return mean * min(tile_area / cell_area, 1.0 / mean.a);
}

// One colour a cell: for tints, and for tiles too small to make out.
@fragment
fn flat_colours(in: Fragment) -> @location(0) vec4<f32> {
    var sum = vec4(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        sum += colour_of_cell(in, entry_at(cell_under(in, in.pixel + tap_offset(tap, in.footprint))));
    }
    return for_blending(in.colour * 0.25 * sum);
}

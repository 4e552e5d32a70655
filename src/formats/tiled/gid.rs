//! Global tile ids. The low bits number a tile through all of a map's tilesets, and the high bits hold its flips.

use crate::grid::Lattice;
use crate::tileset::Flips;

const FLIP_BITS: [(Flips, u32); 3] =
    [(Flips::HORIZONTAL, 1 << 31), (Flips::VERTICAL, 1 << 30), (Flips::DIAGONAL, 1 << 29)];

const SIXTH_BIT: u32 = 1 << 29;
const THIRD_BIT: u32 = 1 << 28;
/// The mask has a fourth bit, which turns hexagons and can be left over in any map.
pub const FLIP_MASK: u32 = 0xf000_0000;

pub fn without_flips(gid: u32) -> u32 {
    gid & !FLIP_MASK
}

pub fn with_flips(mut gid: u32, flips: Flips) -> u32 {
    for (flip, bit) in FLIP_BITS {
        if flips.has(flip) {
            gid |= bit;
        }
    }
    gid | [0, SIXTH_BIT, THIRD_BIT][usize::from(flips.sixths())]
}

/// On a hexagonal map, the bit of the diagonal flip is a turn by 60°.
pub fn flips_on(lattice: Lattice, gid: u32) -> Flips {
    if !lattice.is_hexagonal() {
        return flips_of(gid);
    }
    hexagon_flips(gid)
}

fn hexagon_flips(gid: u32) -> Flips {
    flips_of(gid).with_sixths(u8::from(gid & SIXTH_BIT != 0) + 2 * u8::from(gid & THIRD_BIT != 0))
}

/// The one of the gids that show the same picture which Warren writes.
pub fn plainest(gid: u32, is_hexagonal: bool) -> u32 {
    with_flips(without_flips(gid), if is_hexagonal { hexagon_flips(gid) } else { flips_of(gid) })
}

pub fn flips_of(gid: u32) -> Flips {
    let mut bits = 0;
    for (flip, bit) in FLIP_BITS {
        if gid & bit != 0 {
            bits |= flip.bits();
        }
    }
    Flips::from_bits(bits)
}

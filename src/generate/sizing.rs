//! Works out how large a level is to be, and how many rooms go into it.

use super::canvas::MARGIN;
use super::geometry::shorter_side;
use super::preserve::Preserved;
use super::settings::{HALLWAY_WIDTH, HEIGHT, ROOM_MAX, ROOM_MIN, ROOMS, SPACING, Settings, WIDTH};
use crate::error::{Result, ensure};
use crate::grid::{MAX_SIDE, Rect, Size};
use crate::project::Template;

/// No room has a shorter side.
pub const SMALLEST_ROOM: i32 = 3;
const BOTH_MARGINS: i64 = 2 * MARGIN as i64;

/// The space that one room of an algorithm takes up.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The cells for each room, in a level that is sized to fit.
    pub area: i64,
    /// The pitch of the lattice, if rooms lie on one. A level that is sized to fit is a whole number of plots.
    pub plot_pitch: Option<i32>,
}

/// Gives an algorithm's footprint for these settings and the designer's own templates.
pub type FootprintFn = fn(&Settings, &[&Template]) -> Footprint;

#[derive(Default)]
pub struct Dimensions {
    pub size: Size,
    /// Where new ground may be made.
    pub inner: Rect,
    pub room_count: usize,
}

impl Dimensions {
    pub fn new(settings: &Settings, footprint: Footprint, preserved: &Preserved) -> Result<Self> {
        match preserved.selection {
            Some(selection) => Self::of_selection(settings, footprint, preserved.size, selection),
            None => Self::of_whole_level(settings, footprint, preserved),
        }
    }

    fn of_selection(settings: &Settings, footprint: Footprint, size: Size, selection: Rect) -> Result<Self> {
        let inner = selection.intersection(size.rect().grown(-MARGIN));
        let least = settings.get(&HALLWAY_WIDTH).max(SMALLEST_ROOM);
        ensure!(
            shorter_side(inner) >= least,
            "the selection must be at least {least}×{least} cells, away from the edge"
        );
        let area = inner.grown(1).size().area() as i64;
        Ok(Self { size, inner, room_count: (area / footprint.area).max(1) as usize })
    }

    fn of_whole_level(settings: &Settings, footprint: Footprint, preserved: &Preserved) -> Result<Self> {
        let wanted_rooms = settings.get(&ROOMS) as usize;
        let room_count = wanted_rooms.saturating_sub(preserved.plan.rooms.len()).max(1);
        let clearance = footprint.plot_pitch.map_or(MARGIN, |pitch| pitch * 2 / 3);
        let pinned_area: i64 =
            preserved.pins.iter().map(|pin| pin.grown(clearance).size().area() as i64).sum();
        let area = room_count as i64 * footprint.area + pinned_area;
        let mut size = level_size(settings, footprint, area)?;
        // A level that is asked to keep its size does, even if its hand work leaves no margin.
        if Size::new(settings.get(&WIDTH), settings.get(&HEIGHT)) != preserved.present_size {
            size = size.max(preserved.size);
        }
        let size = Size::new(size.width.min(MAX_SIDE), size.height.min(MAX_SIDE));
        Ok(Self { size, inner: size.rect().grown(-MARGIN), room_count })
    }
}

/// The size that the settings ask for. A side that they leave at 0 is made long enough for `area` cells of rooms.
fn level_size(settings: &Settings, footprint: Footprint, area: i64) -> Result<Size> {
    let least = settings.get(&ROOM_MIN).max(settings.get(&HALLWAY_WIDTH)).max(SMALLEST_ROOM) + 2 * MARGIN;
    for spec in [&WIDTH, &HEIGHT] {
        let side = settings.get(spec);
        ensure!(
            side == 0 || side >= least,
            "setting `{}` must be at least {least}, for a room and its margins",
            spec.key
        );
    }
    let arrangement = if let Some(pitch) = footprint.plot_pitch {
        Arrangement::Lattice { pitch: pitch.into(), spacing: settings.get(&SPACING).into() }
    } else {
        let pitch = footprint.area.isqrt();
        Arrangement::Free { pitch, shortest: pitch.max(settings.get(&ROOM_MAX).max(least).into()) }
    };
    let mut width = i64::from(settings.get(&WIDTH));
    let mut height = i64::from(settings.get(&HEIGHT));
    if width == 0 && height == 0 {
        width = arrangement.first_side(area);
    }
    if width == 0 {
        width = arrangement.other_side(area, height);
    } else if height == 0 {
        height = arrangement.other_side(area, width);
    }
    ensure!(
        width.max(height) <= MAX_SIDE.into(),
        "setting `rooms`: so many need a level over the limit of {MAX_SIDE} cells a side"
    );
    Ok(Size::new(width as i32, height as i32))
}

/// How rooms lie in a level. `pitch` is about the length that one room takes up each way.
#[derive(Clone, Copy)]
enum Arrangement {
    Free {
        pitch: i64,
        /// The least length between the margins.
        shortest: i64,
    },
    Lattice {
        pitch: i64,
        spacing: i64,
    },
}

impl Arrangement {
    /// The width of a roughly square level that has `area` cells for rooms.
    fn first_side(self, area: i64) -> i64 {
        match self {
            Self::Free { shortest, .. } => (area * 9 / 8).isqrt().max(shortest) + BOTH_MARGINS,
            Self::Lattice { pitch, spacing } => {
                side_of_plots((area.isqrt() + pitch - 1) / pitch, pitch, spacing)
            }
        }
    }

    /// The side that goes with the `given` one, for `area` cells of rooms.
    fn other_side(self, area: i64, given: i64) -> i64 {
        let inner = given - BOTH_MARGINS;
        match self {
            Self::Free { pitch, shortest } => {
                // A side that is not a whole number of rooms wastes the rest, which matters in a narrow level.
                let usable = if inner < 3 * pitch { (inner / pitch).max(1) * pitch } else { inner };
                (area / usable).max(shortest) + BOTH_MARGINS
            }
            Self::Lattice { pitch, spacing } => {
                let plots_in_row = ((inner + spacing) / pitch).max(1);
                let row_area = pitch * pitch * plots_in_row;
                let rows = (area as u64).div_ceil(row_area as u64);
                side_of_plots(rows as i64, pitch, spacing)
            }
        }
    }
}

/// The side of a level that is this many plots long. The last plot needs no spacing after it.
fn side_of_plots(plots: i64, pitch: i64, spacing: i64) -> i64 {
    plots.max(1) * pitch - spacing + BOTH_MARGINS
}

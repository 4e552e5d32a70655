//! The words that files have for settings. Warren's own files spell the drawing settings as Tiled does.

use crate::grid::{Parity, StaggerAxis};
use crate::project::{BlendMode, RenderOrder};
use crate::tileset::{Alignment, FillMode, RenderSize, Surface};

/// A setting that a file states as one word.
pub trait Named: Copy + PartialEq + 'static {
    /// Every value, with its word.
    const NAMES: &[(Self, &str)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(value, _)| value == self).map_or("", |&(_, name)| name)
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|&&(_, own_name)| own_name == name).map(|&(value, _)| value)
    }
}

impl Named for StaggerAxis {
    const NAMES: &[(Self, &str)] = &[(Self::Y, "y"), (Self::X, "x")];
}

impl Named for Surface {
    const NAMES: &[(Self, &str)] = Self::WORDS;
}

impl Named for Parity {
    const NAMES: &[(Self, &str)] = &[(Self::Odd, "odd"), (Self::Even, "even")];
}

impl Named for RenderOrder {
    const NAMES: &[(Self, &str)] = &[
        (Self::RightDown, "right-down"),
        (Self::RightUp, "right-up"),
        (Self::LeftDown, "left-down"),
        (Self::LeftUp, "left-up"),
    ];
}

impl Named for BlendMode {
    const NAMES: &[(Self, &str)] = &[
        (Self::Normal, "normal"),
        (Self::Add, "add"),
        (Self::Multiply, "multiply"),
        (Self::Screen, "screen"),
        (Self::Overlay, "overlay"),
        (Self::Darken, "darken"),
        (Self::Lighten, "lighten"),
        (Self::ColourDodge, "color-dodge"),
        (Self::ColourBurn, "color-burn"),
        (Self::HardLight, "hard-light"),
        (Self::SoftLight, "soft-light"),
        (Self::Difference, "difference"),
        (Self::Exclusion, "exclusion"),
    ];
}

impl Named for RenderSize {
    const NAMES: &[(Self, &str)] = &[(Self::Tile, "tile"), (Self::Grid, "grid")];
}

impl Named for FillMode {
    const NAMES: &[(Self, &str)] = &[(Self::Stretch, "stretch"), (Self::KeepAspect, "preserve-aspect-fit")];
}

impl Named for Alignment {
    const NAMES: &[(Self, &str)] = &[
        (Self::Unspecified, "unspecified"),
        (Self::TopLeft, "topleft"),
        (Self::Top, "top"),
        (Self::TopRight, "topright"),
        (Self::Left, "left"),
        (Self::Centre, "center"),
        (Self::Right, "right"),
        (Self::BottomLeft, "bottomleft"),
        (Self::Bottom, "bottom"),
        (Self::BottomRight, "bottomright"),
    ];
}

//! The order in which a level's tiles are drawn, and how a layer's colours mix with those under it.

/// The order in which a layer's cells are drawn, row by row. It decides which of two overlapping tiles is on top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RenderOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

impl RenderOrder {
    /// Whether each row is drawn from right to left.
    pub fn goes_left(self) -> bool {
        matches!(self, Self::LeftDown | Self::LeftUp)
    }

    /// Whether the bottom row is drawn first.
    pub fn goes_up(self) -> bool {
        matches!(self, Self::RightUp | Self::LeftUp)
    }
}

/// How a layer's colours mix with those under it. The modes are those of SVG's compositing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlendMode {
    #[default]
    Normal,
    Add,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColourDodge,
    ColourBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
}

//! The list of tools. What each does with the pointer is in `editor::tools`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pan,
    Brush,
    Eraser,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    Picker,
    Select,
    Wand,
    Same,
    Objects,
    Trigger,
    Polygon,
    Path,
    Text,
    Inspect,
}

impl Tool {
    /// Whether the tool puts down what is on the brush.
    pub fn inks(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Ellipse | Self::Fill)
    }

    /// Whether the tool selects cells.
    pub fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Wand | Self::Same)
    }
}

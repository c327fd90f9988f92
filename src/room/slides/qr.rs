//! A link with its QR code, two modules to a cell.

use qrcode::render::Renderer;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::render::screen::look::Glyphs;

/// The light border that the standard asks for, in modules, and the least that is drawn on a small screen.
const QUIET_ZONES: [u32; 2] = [4, 2];

/// A code is slow to work out, so that is done once and not for each frame.
pub(crate) struct Link {
    pub text: String,
    /// The code as lines of text, from the largest. There are none in ASCII.
    pub(super) pictures: Vec<String>,
}

impl Link {
    pub(crate) fn new(text: String, glyphs: Glyphs) -> Self {
        let code = QrCode::with_error_correction_level(&text, EcLevel::L).ok().filter(|_| glyphs == Glyphs::Unicode);
        let pictures = code.iter().flat_map(|code| QUIET_ZONES.map(|border| picture(code, border))).collect();
        Self { text, pictures }
    }
}

/// The light modules are the ink, so that a dark terminal without colour still shows it the right way round.
fn picture(code: &QrCode, border: u32) -> String {
    Renderer::new(&code.to_colors(), code.width(), border)
        .dark_color(Dense1x2::Light)
        .light_color(Dense1x2::Dark)
        .build()
}
